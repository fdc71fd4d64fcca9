/** Opens the line on which a Web Worker tells the page the address of a file that it has fetched. */
export const fetchedChannel = () => new BroadcastChannel('sdae-lab/fetched');
