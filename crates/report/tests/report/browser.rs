//! report.html in a real browser. A machine without one skips this with a note, unless `CHROMIUM` is set.

use std::ffi::OsString;
use std::io::Write;
use std::process::Command;

use crate::reading::{between, report, text};
use crate::safety::marked_up;

/// Clicks headings as a reader would, and leaves what it saw in the page.
const PROBE: &str = r#"<script>addEventListener("load", () => {
  const table = document.querySelector("table");
  const click = (column) => table.tHead.rows[0].cells[column].querySelector("button").click();
  const read = (column) => [...table.tBodies[0].rows].map((row) => row.cells[column].textContent.split(/\s/)[0]);
  const seen = [click(1) ?? read(1), click(2) ?? read(2), click(2) ?? read(2), click(0) ?? read(0).at(-1)];
  seen.push([...document.images].map((image) => image.naturalWidth > 0), document.title === "run");
  document.body.textContent = "SEEN " + seen.join(" / ") + " END";
});</script>"#;

/// The program that `CHROMIUM` names, or else one on the PATH that starts.
fn chromium() -> Option<OsString> {
    let starts =
        |name: &&str| Command::new(name).arg("--version").output().is_ok_and(|run| run.status.success());
    let on_path = || ["chromium", "chromium-browser", "google-chrome"].into_iter().find(starts);
    std::env::var_os("CHROMIUM").or_else(|| on_path().map(OsString::from))
}

#[test]
fn tables_sort_figures_load_and_no_name_runs_as_a_script() {
    let Some(chromium) = chromium() else {
        // Written past the test harness's capture, so that the gap is seen.
        let note = "note: report.html was not tried in a browser; install Chromium, or name it in CHROMIUM";
        return writeln!(std::io::stderr(), "{note}").unwrap();
    };
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    std::fs::write(&page, text(&report(&marked_up()), "report.html").replace("</body>", PROBE)).unwrap();
    let mut browser = Command::new(chromium);
    browser.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-sync",
        "--dump-dom",
    ]);
    browser.args(["--disable-background-networking", "--disable-component-update"]);
    // Chromium will not start as root with its sandbox on.
    #[cfg(unix)]
    if std::os::unix::fs::MetadataExt::uid(&page.metadata().unwrap()) == 0 {
        browser.arg("--no-sandbox");
    }
    let output = browser
        .arg(format!("--user-data-dir={}", folder.path().join("profile").display()))
        .arg(&page)
        .output();
    let dom = String::from_utf8(output.expect("Chromium starts").stdout).unwrap();
    let expected = [
        "1,1,2,2,10,10",
        "9.0%,19.0%,25.0%,35.0%,80.0%,90.0%",
        "90.0%,80.0%,35.0%,25.0%,19.0%,9.0%",
        "plain",
        "true,true,true",
        "false",
    ];
    assert_eq!(between(&dom, "SEEN ", " END"), expected.join(" / "));
}
