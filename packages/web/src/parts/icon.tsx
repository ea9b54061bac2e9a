import type { VNode } from "preact";

const circle = "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18z";
const sheet = "M7 3h7l5 5v11a2 2 0 0 1-2 2H7a2 2 0 0 1-2-2V5a2 2 0 0 1 2-2zM14 3v5h5";

const paths = {
  audio: "M4 10v4M8 6v12M12 9v6M16 4v16M20 10v4",
  image: "M5 4h14a2 2 0 0 1 2 2v12a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V6a2 2 0 0 1 2-2zM3 17l5-5 5 5 3-3 5 5M15.5 9h.01",
  video: "M5 6h8a2 2 0 0 1 2 2v8a2 2 0 0 1-2 2H5a2 2 0 0 1-2-2V8a2 2 0 0 1 2-2zM15 11l6-3.5v9L15 13",
  document: `${sheet}M9 13h6M9 17h4`,
  file: sheet,
  music: "M9 18V6l11-2v12M9 18a2.5 2.5 0 1 1-5 0a2.5 2.5 0 0 1 5 0zM20 16a2.5 2.5 0 1 1-5 0a2.5 2.5 0 0 1 5 0z",
  upload: "M12 15V4M7 9l5-5 5 5M4 15v3a2 2 0 0 0 2 2h12a2 2 0 0 0 2-2v-3",
  download: "M12 4v11M7 10l5 5 5-5M5 20h14",
  microphone: "M9 6a3 3 0 0 1 6 0v5a3 3 0 0 1-6 0zM5.5 11a6.5 6.5 0 0 0 13 0M12 18v3",
  bell: "M6 16v-5a6 6 0 0 1 12 0v5l2 2H4zM10 21h4",
  history: `${circle}M12 7v5l3 2`,
  usage: "M5 20v-7M12 20V4M19 20V9",
  play: "M8 5v14l11-7z",
  pause: "M7 5h2.5v14H7zM14.5 5H17v14h-2.5z",
  stop: "M7 7h10v10H7z",
  copy: "M11 9h7a2 2 0 0 1 2 2v7a2 2 0 0 1-2 2h-7a2 2 0 0 1-2-2v-7a2 2 0 0 1 2-2zM5 15a2 2 0 0 1-1-2V6a2 2 0 0 1 2-2h7a2 2 0 0 1 2 1",
  retry: "M19.5 14a7.75 7.75 0 1 1-1.5-6.8L20 9M20 4v5h-5",
  erase: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  key: "M8 11a4.5 4.5 0 1 0 0 9a4.5 4.5 0 0 0 0-9zM11.5 12.5L20 4M16.5 7.5l3 3",
  close: "M6 6l12 12M18 6L6 18",
  check: "M5 12.5l4.5 4.5L19 7.5",
  skip: "M6 12h12",
  warning: "M12 4L2.5 20h19zM12 10v4M12 17h.01",
  info: `${circle}M12 11v5M12 8h.01`,
  alert: `${circle}M12 8v5M12 16h.01`,
  busy: "M12 4a8 8 0 1 1-8 8",
};

export type IconName = keyof typeof paths;

export function Icon({ name }: { name: IconName }): VNode {
  return (
    <svg class={`icon icon-${name}`} viewBox="0 0 24 24" aria-hidden="true">
      <path d={paths[name]} />
    </svg>
  );
}

/** An icon on a tinted square, to head a row or a card. */
export function Tile({ name }: { name: IconName }): VNode {
  return (
    <span class="tile">
      <Icon name={name} />
    </span>
  );
}
