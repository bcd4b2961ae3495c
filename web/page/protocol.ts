// What the script and the player (host/page.cpp) say to each other.

export type Address = Record<string, string>;

export type Message =
  | { type: "start"; theme: string; languages: string[]; served: boolean; reducedMotion: boolean }
  | { type: "frame"; seconds: number; width: number; height: number }
  | { type: "link"; address: Address }
  /** The modifier is 0 for none, 1 for Shift and 2 for Ctrl. */
  | { type: "key"; key: string; modifier: number; held: boolean }
  | { type: "text"; text: string }
  /** Both coordinates are in widths of the picture. */
  | { type: "pointer"; deed: Deed; x?: number; y?: number; finger?: boolean; notches?: number }
  /** An entry of the open menu or, with text, one of its fields. */
  | { type: "menu"; index: number; text?: string }
  /** Its bytes are a trace file. */
  | { type: "trace"; name: string }
  | { type: "run"; name: string }
  /** With no news of either kind, its bytes are the errand's trace. */
  | { type: "server"; id: number; error?: string; phase?: number; fraction?: number }
  | { type: "picture"; format: "png" | "svg"; slide: boolean; width: number; height: number }
  | { type: "windowed" | "words" };

export type Deed = "hover" | "press" | "drag" | "release" | "leave" | "wheel";

export interface Menu {
  prompt: string;
  fields: { label: string; value: string; hint: string }[];
  entries: { label: string; detail: string }[];
  footnotes: string[];
}

/** A run that the server is to do. It is stopped once it leaves the state. */
export interface Errand {
  id: number;
  request: string;
}

export interface State {
  title: string;
  caption: string;
  verdict: string;
  message: string;
  address: Address;
  language: string;
  theme: string;
  moving: boolean;
  takesText: boolean;
  fullScreen: boolean;
  invitesPress: boolean;
  errands: Errand[];
}

export interface Answer {
  /** A drawing or an SVG; empty where a frame is like the one before. */
  bytes: Uint8Array<ArrayBuffer>;
  failure?: string;
  handled?: boolean;
  state?: State;
  menu?: Menu;
  refusal?: string;
  tool?: "export" | "open" | "edit";
  lessonText?: string;
  words?: Record<string, string>;
  name?: string;
}
