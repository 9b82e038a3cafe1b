//! The WebAssembly half of Quintain in a browser. Internal to Quintain.
//!
//! A worker passes each request in as JSON, and gets JSON back. `web/src/engine/api.ts` has the other half
//! of every request. Nothing is worked out here: it all comes from the crates that the command uses.

mod dice;
mod drawing;
mod files;
#[cfg(target_family = "wasm")]
mod generated;
mod reference;
mod study;
mod wire;

use serde::Deserialize;
use serde_json::Value as Json;
use wasm_bindgen::prelude::wasm_bindgen;

use crate::wire::{Fault, Result};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Request {
    Unpack(files::Unpack),
    Reference(reference::Modules),
    Peek(reference::Peek),
    Sheets {
        job: study::Job,
    },
    Check(reference::Check),
    Plan {
        job: study::Job,
    },
    Cells {
        job: study::Job,
    },
    Play(study::Play),
    Conclude(study::Conclude),
    Compare(study::Compare),
    Table(study::Table),
    Trace(study::Trace),
    View(drawing::Drawn),
    #[serde(alias = "proof")]
    Picture(drawing::Picture),
    Report(drawing::Drawn),
    Roll(dice::Rolls),
    RollPicture(dice::Picture),
    RollTable {
        expressions: Vec<String>,
    },
}

#[wasm_bindgen(start)]
pub fn start() {
    // Otherwise all that the page learns of a panic is "unreachable".
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
    #[cfg(target_family = "wasm")]
    generated::allow();
}

/// Gives `{"Ok": …}`, or `{"Err": […]}` with messages for the user.
#[wasm_bindgen]
pub fn answer(request: &str) -> String {
    let request = serde_json::from_str(request).map_err(Fault::internal);
    serde_json::to_string(&request.and_then(dispatch)).expect("answers are plain data")
}

fn dispatch(request: Request) -> Result<Json> {
    match request {
        Request::Unpack(unpack) => unpack.answer(),
        Request::Reference(modules) => modules.answer(),
        Request::Peek(peek) => peek.answer(),
        Request::Sheets { job } => reference::sheets(&job),
        Request::Check(check) => Ok(check.answer()),
        Request::Plan { job } => job.plan(),
        Request::Cells { job } => job.cells(),
        Request::Play(play) => play.answer(),
        Request::Conclude(conclude) => conclude.answer(),
        Request::Compare(compare) => compare.answer(),
        Request::Table(table) => table.answer(),
        Request::Trace(trace) => trace.answer(),
        Request::View(drawn) => drawn.view(),
        Request::Picture(picture) => picture.answer(),
        Request::Report(drawn) => drawn.report(),
        Request::Roll(rolls) => Ok(rolls.answer()),
        Request::RollPicture(picture) => picture.answer(),
        Request::RollTable { expressions } => Ok(dice::table(&expressions)),
    }
}
