// Which screen is shown, from the address's fragment, such as `#manual/dice/pools`.

import { effect, signal } from "@preact/signals";
import { projectInLink } from "./project/archive";
import type { Project } from "./project/project";
import { keep, open, project, resume } from "./project/session";
import { tellFailure } from "./ui/Toasts";

/** Empty until the stored project has been read. */
export const route = signal<string[]>([]);

export function go(...parts: string[]): void {
  location.hash = parts.map(encodeURIComponent).join("/");
}

/** Shows a new project. Unless it is `kept` at once, it is stored when it is first changed. */
export function start(started: Project, kept = false): void {
  history.pushState(null, "", `#study/${started.id}`);
  open(started);
  if (kept) keep(started);
  route.value = ["study"];
}

function fragment(): string[] {
  try {
    return location.hash.slice(1).split("/").map(decodeURIComponent);
  } catch {
    return [];
  }
}

async function follow(): Promise<void> {
  const [screen = "", ...rest] = fragment();
  const id = screen === "study" ? rest[0] : undefined;
  if (!route.value.length || (id && id !== project.value.id)) await resume(id);
  if (screen === "open") {
    await projectInLink(rest[0] ?? "").then((linked) => {
      open(linked);
      keep(linked);
    }, tellFailure);
  }
  route.value = ["dice", "gallery", "projects", "manual"].includes(screen) ? [screen, ...rest] : ["study"];
}

export function startRouting(): void {
  addEventListener("hashchange", follow);
  // The address names the project, so that each tab comes back to its own.
  effect(() => {
    if (route.value[0] === "study") history.replaceState(null, "", `#study/${project.value.id}`);
  });
  void follow();
}
