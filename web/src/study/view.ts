// Which part of the study is in view.

import { signal } from "@preact/signals";
import type { Place, Settings } from "../engine/api";
import { project } from "../project/session";

/** A wide window shows the results beside either of the others. */
export type Pane = "setup" | "text" | "results";

export const usualPane = (): Pane => (innerWidth < 900 ? "results" : "setup");

export const pane = signal(usualPane());
/** The file in the editor. If the project has no such file, the scenario is shown. */
export const openFile = signal("");
/** A place that the editor is to go to. */
export const destination = signal<Place | null>(null);
/** The fight being told blow by blow. */
export const storyDialog = signal<{ cell: Settings; find?: string } | null>(null);

export function showText(file: string = project.value.scenario): void {
  openFile.value = file;
  pane.value = "text";
}

export function visit(place: Place): void {
  showText(place.file);
  destination.value = place;
}
