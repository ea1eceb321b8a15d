//! What `web/glue/index.ts` exports. Structured values cross as JSON.

use js_sys::Promise;
use wasm_bindgen::prelude::*;
use web_sys::Element;

// A global and no import, so that the worker, which has the same bindings, does not load it.
#[wasm_bindgen(js_namespace = glue)]
extern "C" {
    #[wasm_bindgen(js_name = startChecker)]
    pub fn start_checker(in_workshop: bool) -> Promise;

    pub fn compile(job: &str, on_progress: &JsValue) -> Promise;
    #[wasm_bindgen(js_name = cancelCompile)]
    pub fn cancel_compile();

    pub fn download(name: &str, media_type: &str, text: &str);
    #[wasm_bindgen(js_name = filesOf)]
    pub fn files_of(source: &JsValue) -> Promise;
    #[wasm_bindgen(js_name = readText)]
    pub fn read_text(file: &web_sys::File) -> Promise;

    #[wasm_bindgen(js_name = askToKeepStorage)]
    pub fn ask_to_keep_storage();
    pub fn copy(text: &str) -> Promise;
    #[wasm_bindgen(js_name = fetchAsset)]
    pub fn fetch_asset(path: &str) -> Promise;

    #[wasm_bindgen(js_name = revealAll)]
    pub fn reveal_all(selector: &str);

    pub type Editor;
    #[wasm_bindgen(constructor)]
    pub fn new(parent: &Element, on_event: &JsValue, label: &str) -> Editor;
    #[wasm_bindgen(method, js_name = setText)]
    pub fn set_text(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = setDocument)]
    pub fn set_document(this: &Editor, opening: u32, address: &str, text: &str);
    #[wasm_bindgen(method, js_name = setLanguage)]
    pub fn set_language(this: &Editor, name: &str);
    #[wasm_bindgen(method, js_name = setLocked)]
    pub fn set_locked(this: &Editor, locked: bool);
    #[wasm_bindgen(method, js_name = setMarks)]
    pub fn set_marks(this: &Editor, json: &str);
    #[wasm_bindgen(method, js_name = setHeat)]
    pub fn set_heat(this: &Editor, json: &str);
    #[wasm_bindgen(method, js_name = setProblems)]
    pub fn set_problems(this: &Editor, json: &str);
    #[wasm_bindgen(method)]
    pub fn reveal(this: &Editor, line: u32);
    #[wasm_bindgen(method, js_name = putCaret)]
    pub fn put_caret(this: &Editor, line: u32, column: u32);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    pub type GraphCanvas;
    #[wasm_bindgen(constructor)]
    pub fn new(element: &Element, on_pick: &JsValue, on_hover: &JsValue) -> GraphCanvas;
    #[wasm_bindgen(method)]
    pub fn show(this: &GraphCanvas, dot: &str);
    #[wasm_bindgen(method)]
    pub fn mark(this: &GraphCanvas, class: &str, nodes: &[u32]);
    #[wasm_bindgen(method)]
    pub fn zoom(this: &GraphCanvas, factor: f64);
    #[wasm_bindgen(method)]
    pub fn fit(this: &GraphCanvas);
    #[wasm_bindgen(method)]
    pub fn save(this: &GraphCanvas, name: &str);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &GraphCanvas);
}

pub fn json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("only plain data crosses")
}

/// The value of a promise, or the message of what it threw.
pub async fn settle(promise: Promise) -> Result<JsValue, String> {
    let message = |error: JsValue| error.dyn_into::<js_sys::Error>().map(|error| error.message().into());
    wasm_bindgen_futures::JsFuture::from(promise).await.map_err(|error| message(error).unwrap_or_default())
}

pub async fn settle_text(promise: Promise) -> Result<String, String> {
    Ok(settle(promise).await?.as_string().unwrap_or_default())
}
