// Light or dark: as the system has it, until the user chooses the other.

import { computed, signal } from "@preact/signals";
import { remembered } from "./remembered";

/** `light` or `dark`, or empty to follow the system. */
export const theme = remembered("theme", "");

const dark = matchMedia("(prefers-color-scheme: dark)");
const system = signal(dark.matches ? "dark" : "light");
dark.addEventListener("change", () => (system.value = dark.matches ? "dark" : "light"));

export const isDark = computed(() => (theme.value || system.value) === "dark");

export function switchTheme(): void {
  const other = isDark.value ? "light" : "dark";
  theme.value = other === system.value ? "" : other;
}
