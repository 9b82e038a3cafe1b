import { render } from "preact";
import { App } from "./App";
import { unpacking } from "./engine/module";
import { acceptDrops } from "./project/bring";
import { keepResultsLive } from "./results/live";
import { startRouting } from "./route";
import { keepReferenceLive } from "./study/reference";

unpacking.then(() => {
  startRouting();
  keepResultsLive();
  keepReferenceLive();
  acceptDrops();
  render(<App />, document.getElementById("app") ?? document.body);
});
