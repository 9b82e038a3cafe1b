// The frame around every screen.

import type { VNode } from "preact";
import { useEffect, useErrorBoundary, useLayoutEffect, useRef } from "preact/hooks";
import { Manual } from "./manual/Manual";
import { downloadZip } from "./project/archive";
import { isDropping, sheetDialog } from "./project/bring";
import { flush, project, storageFault, unsaved } from "./project/session";
import { route } from "./route";
import { Dice } from "./screens/Dice";
import { Gallery } from "./screens/Gallery";
import { Projects } from "./screens/Projects";
import { SheetDialog } from "./setup/SheetDialog";
import { Study } from "./study/Study";
import { Button, IconButton } from "./ui/Icon";
import { addressOf, useKeptPlace } from "./ui/places";
import { Toasts } from "./ui/Toasts";
import { isDark, switchTheme, theme } from "./ui/theme";

const SCREENS: Record<string, [name: string, Screen: () => VNode]> = {
  study: ["Study", Study],
  dice: ["Dice", Dice],
  gallery: ["Gallery", Gallery],
  projects: ["Projects", Projects],
  manual: ["Manual", Manual],
};

export function App(): VNode {
  const screen = route.value[0] ?? "";
  const [name, Screen] = SCREENS[screen] ?? [];
  const [fault, recover] = useErrorBoundary();
  const main = useRef<HTMLElement>(null);
  useKeptPlace(main, route.value);
  useEffect(recover, [screen]);
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme.value;
    document.title = name ? `${name} · Quintain` : "Quintain";
  });
  return (
    <>
      <header class="masthead">
        <span class="brand">
          <svg viewBox="0 0 24 24" aria-hidden="true">
            <path d="M12 4v18M8 22h8M8 8h12v5" />
            <circle class="shield" cx="5.5" cy="8" r="4" />
            <circle cx="20" cy="15" r="2.5" />
          </svg>
          <span>Quintain</span>
        </span>
        <nav aria-label="Screens">
          {Object.entries(SCREENS).map(([key, [text]]) => (
            <a
              key={key}
              href={key === screen ? `#${key}` : addressOf(key)}
              aria-current={key === screen ? "page" : undefined}
            >
              {text}
            </a>
          ))}
        </nav>
        <IconButton
          icon={isDark.value ? "sun" : "moon"}
          label="Switch between light and dark"
          onClick={switchTheme}
        />
      </header>
      <StorageWarning />
      <main key={screen} ref={main}>
        {fault ? <Broken cause={String(fault)} /> : Screen && <Screen />}
      </main>
      {sheetDialog.value && <SheetDialog />}
      {isDropping.value && (
        <div class="dropping">Drop a spreadsheet, a scenario, a rule file or a project's zip</div>
      )}
      <Toasts />
    </>
  );
}

function StorageWarning(): VNode | null {
  if (!storageFault.value) return null;
  return (
    <div class="banner" role="alert">
      <p>
        <strong>{storageFault.value}, so your changes are not saved.</strong> Download the project to keep
        them.
      </p>
      <Button icon="download" onClick={() => unsaved.value.forEach(downloadZip)}>
        Download the zip
      </Button>
      <Button onClick={flush}>Try again</Button>
    </div>
  );
}

function Broken({ cause }: { cause: string }): VNode {
  return (
    <div class="page stack">
      <h1>This screen could not be drawn</h1>
      <p class="hint">{cause}</p>
      <p>
        Your project is safe. Download it, or open another under <a href="#projects">Projects</a>.
      </p>
      <div class="row">
        <Button icon="download" onClick={() => downloadZip(project.value)}>
          Download the zip
        </Button>
      </div>
    </div>
  );
}
