//! `sdae-bindgen MODULE FOLDER` does what `wasm-bindgen --target web --out-name sdae --out-dir FOLDER MODULE` does.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &std::env::args_os().collect::<Vec<_>>()[..] else {
        return Err("usage: sdae-bindgen MODULE FOLDER".into());
    };
    let mut bindgen = Bindgen::new();
    bindgen.input_path(module).out_name("sdae").typescript(true).omit_default_module_path(false).web(true)?;
    Ok(bindgen.generate(folder)?)
}
