//! Each scenario in tests/broken has the fault that it is named for, and a snapshot of its message.

use std::fs;
use std::path::Path;

use quintain_study::{Options, Study};

use crate::support::refusal;

#[test]
fn every_broken_scenario_gets_its_file_line_cause_and_remedy() {
    let folder = Path::new("tests/broken");
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path("../broken");
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let _in_force = settings.bind_to_scope();
    for entry in fs::read_dir(folder).expect("the folder is there") {
        let path = entry.expect("it is listed").path();
        let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".toml")) else {
            continue;
        };
        let message =
            refusal(Study::load(&path, &Options::default()).and_then(|study| study.check().map(|()| study)))
                .replace("broken\\", "broken/");
        assert!(message.contains("--> tests/broken/") && message.contains("help:"), "{name}: {message}");
        insta::assert_snapshot!(name, message);
    }
}
