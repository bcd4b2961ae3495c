// The menus and the Export dialog, which are the browser's own widgets over the picture.
import { button, element } from "./dom.ts";
import { withFonts } from "./fonts.ts";
import { paint } from "./painter.ts";
import type { Menu } from "./protocol.ts";
import type { Stage } from "./stage.ts";

function showDialog(stage: Stage, ...content: Node[]): HTMLDialogElement {
  const close = button(stage.word("frame.dismiss"), () => dialog.close());
  const dialog = element(
    "dialog",
    { onclose: () => dialog.remove() },
    element("div", {}, ...content, close),
  );
  dialog.addEventListener("pointerdown", (event) => {
    if (event.target === dialog) dialog.close();
  });
  document.body.append(dialog);
  dialog.showModal();
  return dialog;
}

export function showMenu(stage: Stage, menu: Menu): void {
  const refusal = element("p", { className: "quiet", role: "alert" });
  const fields = menu.fields.map(({ label, value, hint }, index) => {
    const input = element("input", { value, placeholder: hint, autocapitalize: "off" });
    const onsubmit = (event: Event) => {
      event.preventDefault();
      refusal.textContent = stage.tell({ type: "menu", index, text: input.value }).refusal ?? "";
      if (refusal.textContent === "") dialog.close();
    };
    return element("form", { onsubmit }, element("label", {}, input, label));
  });
  const entries = menu.entries.map(({ label, detail }, index) => {
    const entry = button(label, () => {
      dialog.close();
      stage.tell({ type: "menu", index });
    });
    entry.className = "entry";
    entry.append(element("span", { className: "quiet" }, detail));
    return entry;
  });
  const footnotes = menu.footnotes.map((text) => element("p", { className: "quiet" }, text));
  const prompt = element("p", {}, menu.prompt);
  const dialog = showDialog(stage, prompt, ...fields, refusal, ...entries, ...footnotes);
}

async function savePicture(stage: Stage, format: "png" | "svg", slide: boolean): Promise<void> {
  const size = { width: 1920, height: 1080 };
  const { bytes, name = "picture" } = stage.tell({ type: "picture", format, slide, ...size });
  let picture: Blob | null;
  if (format === "svg") {
    picture = new Blob([await withFonts(new TextDecoder().decode(bytes))], {
      type: "image/svg+xml",
    });
  } else {
    const canvas = element("canvas", size);
    paint(canvas, bytes);
    picture = await new Promise((resolve) => canvas.toBlob(resolve));
  }
  if (picture)
    element("a", { href: URL.createObjectURL(picture), download: `${name}.${format}` }).click();
}

export function showExport(stage: Stage): void {
  const slide = element("input", { type: "checkbox", checked: true });
  const formats = (["png", "svg"] as const).map((format) =>
    button(format.toUpperCase(), () => {
      dialog.close();
      void savePicture(stage, format, slide.checked);
    }),
  );
  const heading = element("p", {}, stage.word("page.save"));
  const choice = element("label", {}, slide, stage.word("page.slide"));
  const dialog = showDialog(stage, heading, choice, ...formats);
}
