import start from "./viewer.js";

start({ module_or_path: new URL("viewer_bg.wasm", import.meta.url) });
