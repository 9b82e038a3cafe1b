"""The notebooks, and how a run behaves inside one."""

import nbformat
import pytest
from conftest import PATIENCE, ROOT
from jupyter_client.manager import run_kernel
from nbclient import NotebookClient

NOTEBOOKS = sorted((ROOT / "notebooks").glob("*.ipynb"))


def pictures(notebook):
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert not [output for output in outputs if output.output_type in ("error", "stream")]
    return sum("image/png" in output.data for output in outputs)


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_a_notebook_is_stored_with_its_figures_and_its_conclusion_still_holds(path):
    notebook = nbformat.read(path, as_version=4)
    stored = pictures(notebook)
    assert "assert " in notebook.cells[-1].source
    assert pictures(NotebookClient(notebook, timeout=PATIENCE).execute()) == stored > 0


def test_a_long_run_shows_a_bar_and_obeys_the_stop_button():
    shown = []
    with run_kernel() as kernel:

        def watch(message):
            if "display_data" in message["msg_type"]:
                shown.append(message["content"]["data"])
                if len(shown) == 2:
                    kernel.parent.interrupt_kernel()

        code = "import quintain; quintain.run('duel.toml', fights=1e11)"
        reply = kernel.execute_interactive(code, output_hook=watch, timeout=PATIENCE)
    assert reply["content"]["ename"] == "KeyboardInterrupt"
    assert shown[0]["text/html"].startswith("<progress")
    assert shown[-1] == {"text/plain": ""}
