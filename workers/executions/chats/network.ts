/** The abilities of the System Tools that can send something out of Patchbay. */
export const NETWORK_ABILITIES = new Set(["web-fetch"]);
