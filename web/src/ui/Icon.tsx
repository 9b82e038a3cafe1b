import type { ComponentChildren, VNode } from "preact";

const PATHS = {
  close: "M6 6l12 12M18 6L6 18",
  plus: "M12 5v14M5 12h14",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 000 10h3",
  download: "M12 4v11M7 11l5 5 5-5M5 20h14",
  upload: "M12 16V5M7 9l5-5 5 5M5 20h14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  link: "M9 15l6-6M11 6.5l1-1a4.6 4.6 0 016.5 6.5l-1 1M13 17.5l-1 1A4.6 4.6 0 015.5 12l1-1",
  pin: "M8 4h8M9.5 4v6L6 15h12l-3.5-5V4M12 15v6",
  stop: "M7 7h10v10H7z",
  play: "M8 5l11 7-11 7z",
  bin: "M4 7h16M9 7V4h6v3M6.5 7l1 13h9l1-13",
  sweep: "M4 4v16h16M8 15l4-5 3 2 5-6",
  target: "M12 4a8 8 0 100 16 8 8 0 000-16zM12 9.5a2.5 2.5 0 100 5 2.5 2.5 0 000-5z",
  sheet: "M4 5h16v14H4zM4 10h16M4 14.5h16M10 5v14",
  story: "M5 6h14M9 10h10M9 14h10M5 18h10",
  sun: "M12 8a4 4 0 100 8 4 4 0 000-8zM12 2.5v2M12 19.5v2M2.5 12h2M19.5 12h2M5.3 5.3l1.4 1.4M17.3 17.3l1.4 1.4M5.3 18.7l1.4-1.4M17.3 6.7l1.4-1.4",
  moon: "M20 14.5A8.5 8.5 0 119.5 4 7 7 0 0020 14.5z",
  busy: "M12 4a8 8 0 018 8",
  edit: "M4 20l1-4L16 5l3 3L8 19z",
  left: "M14 6l-6 6 6 6",
  right: "M10 6l6 6-6 6",
};

export type IconName = keyof typeof PATHS;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class="icon" data-icon={name} viewBox="0 0 24 24" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  );
}

interface Action {
  onClick(): unknown;
  disabled?: boolean;
}

export function IconButton({ icon, label, ...action }: Action & { icon: IconName; label: string }): VNode {
  return (
    <button type="button" class="bare" aria-label={label} title={label} {...action}>
      <Icon name={icon} />
    </button>
  );
}

interface ButtonProps extends Action {
  icon?: IconName;
  look?: "primary" | "quiet";
  children: ComponentChildren;
}

export function Button({ icon, look, children, ...action }: ButtonProps): VNode {
  return (
    <button type="button" class={look} {...action}>
      {icon && <Icon name={icon} />}
      {children}
    </button>
  );
}
