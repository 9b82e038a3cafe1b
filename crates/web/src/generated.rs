//! Lets the engine run the WebAssembly that it generates. `web/src/engine/generated.ts` is the other half.

use quintain_engine::{Loader, set_loader};
use wasm_bindgen::prelude::wasm_bindgen;
use wasm_bindgen::{JsValue, function_table, memory};

#[wasm_bindgen(raw_module = "../src/engine/generated")]
extern "C" {
    fn load(module: &[u8], functions: u32, memory: JsValue, table: JsValue) -> Option<u32>;
    fn unload(first: u32, functions: u32, table: JsValue);
}

pub(crate) fn allow() {
    set_loader(Loader {
        load: |module, functions| load(module, functions, memory(), function_table()),
        unload: |first, functions| unload(first, functions, function_table()),
    });
}
