const script = document.querySelector("link[rel=modulepreload]").href;
const wasm = fetch(script.replace(/\.js$/, "_bg.wasm"));
const { default: start } = await import(script);

start({ module_or_path: wasm });
