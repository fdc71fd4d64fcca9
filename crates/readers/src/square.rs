//! Makes an image grey and square. It is all in whole numbers, since fingerprints depend on every pixel.

/// What is drawn in a lighter shade than this would be lost on white.
const NEARLY_WHITE: u64 = 230;

pub(crate) fn luma(red: u8, green: u8, blue: u8) -> u32 {
    (299 * u32::from(red) + 587 * u32::from(green) + 114 * u32::from(blue) + 500) / 1000
}

/// Of one image, whose pixels are grey, grey and alpha, RGB or RGBA. What is transparent shows white paper, or black
/// under a drawing in white.
pub(crate) fn to_grey(values: Vec<u8>, channels: usize) -> Vec<u8> {
    if channels == 1 {
        return values;
    }
    let pixels = || {
        values.chunks_exact(channels).map(|pixel| {
            let shade = if channels < 3 { pixel[0].into() } else { luma(pixel[0], pixel[1], pixel[2]) };
            (shade, if channels == 3 { 255 } else { u32::from(pixel[channels - 1]) })
        })
    };
    let is_white = || {
        let add =
            |(light, cover), (shade, alpha)| (light + u64::from(shade * alpha), cover + u64::from(alpha));
        let (light, cover): (u64, u64) = pixels().fold((0, 0), add);
        light > NEARLY_WHITE * cover
    };
    let paper = if channels == 3 || is_white() { 0 } else { 255 };
    pixels().map(|(shade, alpha)| ((shade * alpha + paper * (255 - alpha) + 127) / 255) as u8).collect()
}

/// Centres the image on a square of its border's shade. Each new pixel is the mean of the area that it covers.
pub(crate) fn fit(grey: &[u8], width: usize, side: usize) -> Vec<u8> {
    let height = grey.len() / width;
    if (width, height) == (side, side) {
        return grey.into();
    }
    let (long, paper) = (width.max(height), i64::from(sdae_dataset::ink::border_median(grey, width)));
    let (across, down) = (overlaps(width, long, side), overlaps(height, long, side));
    let (mut sums, mut line) = (vec![0; side * side], vec![0; side]);
    for (row, targets) in grey.chunks_exact(width).zip(down.chunk_by(|a, b| a.0 == b.0)) {
        line.fill(0);
        across.iter().for_each(|&(from, to, length)| line[to] += (i64::from(row[from]) - paper) * length);
        for &(_, to, length) in targets {
            sums[to * side..].iter_mut().zip(&line).for_each(|(sum, value)| *sum += value * length);
        }
    }
    let area = (long as i64).pow(2);
    strengthen_thin_lines(
        &mut sums,
        area * grey.iter().map(|&x| (i64::from(x) - paper).abs()).fold(0, i64::max),
    );
    sums.into_iter().map(|sum: i64| ((sum + paper * area + area / 2) / area).clamp(0, 255) as u8).collect()
}

/// Averaging leaves next to nothing of a pen's line on a large page. Where most of the image is paper, its `depths` of
/// ink are raised until the deepest is three quarters of the `original` one.
fn strengthen_thin_lines(depths: &mut [i64], original: i64) {
    let (deepest, wanted) = (depths.iter().map(|depth| depth.abs()).fold(1, i64::max), original * 3 / 4);
    let blank = depths.iter().filter(|depth| 16 * depth.abs() < deepest).count();
    if deepest < wanted && 5 * blank >= 3 * depths.len() {
        let raised = |depth: i64| i128::from(depth) * i128::from(wanted) / i128::from(deepest);
        depths.iter_mut().for_each(|depth| *depth = raised(*depth) as i64);
    }
}

/// (old pixel, new pixel, their overlap) along an axis on which an old pixel is `side` long, and a new one `long`.
fn overlaps(count: usize, long: usize, side: usize) -> Vec<(usize, usize, i64)> {
    let margin = (long - count) * side / 2;
    let of_pixel = |from: usize| {
        let (start, end) = (margin + from * side, margin + (from + 1) * side);
        (start / long..end.div_ceil(long))
            .map(move |to| (from, to, (end.min((to + 1) * long) - start.max(to * long)) as i64))
    };
    (0..count).flat_map(of_pixel).collect()
}
