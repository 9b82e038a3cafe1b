import { type Signal, signal } from "@preact/signals";

/** A small setting that outlives the page, where the browser allows that. */
export function remembered(name: string, usual: string): Signal<string> {
  const key = `quintain.${name}`;
  const setting = signal(usual);
  try {
    setting.value = localStorage.getItem(key) ?? usual;
  } catch {
    return setting;
  }
  setting.subscribe((value) => {
    try {
      localStorage.setItem(key, value);
    } catch {
      // It lasts until the page is closed.
    }
  });
  return setting;
}
