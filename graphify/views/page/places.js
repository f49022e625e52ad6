// A place in a file, which can be copied or opened in an editor.

// Each takes an absolute path that is already escaped.
const EDITORS = {
  "VS Code": (path, line) => `vscode://file${path}:${line}`,
  Cursor: (path, line) => `cursor://file${path}:${line}`,
  Zed: (path, line) => `zed://file${path}:${line}`,
  "IntelliJ IDEA": (path, line) => `idea://open?file=${path.replace(/^\/(?=\w:)/, "")}&line=${line}`,
  PyCharm: (path, line) => `pycharm://open?file=${path.replace(/^\/(?=\w:)/, "")}&line=${line}`,
};
const FOLDER_SETTING = `folder of ${labels[ROOT]}`;

const editorName = () => (Object.hasOwn(EDITORS, setting("editor")) ? setting("editor") : "VS Code");
// Two checkouts may have one name, so a page that lies in one opens that one.
const projectFolder = () => folderOfPage() || setting(FOLDER_SETTING) || "";

function editorUrl(path, line) {
  const parts = [...projectFolder().split(/[\\/]/), ...path.split("/")].filter(Boolean);
  const escaped = parts.map((part, at) => (!at && /^\w:$/.test(part) ? part : encodeURIComponent(part)));
  return EDITORS[editorName()](`/${escaped.join("/")}`, line);
}

function askForEditor() {
  byId("editor-name").replaceChildren(...Object.keys(EDITORS).map((name) => html("option", {}, name)));
  byId("editor-name").value = editorName();
  Object.assign(byId("editor-folder"), { value: projectFolder(), disabled: Boolean(folderOfPage()) });
  byId("editor").showModal();
}

function saveEditor() {
  if (!byId("editor-folder").reportValidity()) return;
  saveSetting("editor", byId("editor-name").value);
  if (!folderOfPage()) saveSetting(FOLDER_SETTING, byId("editor-folder").value.trim());
  byId("editor").close();
  for (const link of document.querySelectorAll("a.open")) aim(link);
}

function aim(link) {
  link.href = projectFolder() ? editorUrl(link.dataset.path, link.dataset.line) : "#";
  link.title = projectFolder() ? `Open in ${editorName()}` : "Open in an editor";
  return link;
}

// A page that is served without TLS has no clipboard. The text is left selected there.
async function copy(shown, button) {
  try {
    await navigator.clipboard.writeText(shown.textContent);
    button.textContent = "copied";
    setTimeout(() => (button.textContent = "copy"), 1500);
  } catch {
    getSelection().selectAllChildren(shown);
  }
}

// A line of the base revision is not in the working tree, so there is nothing to open.
function placeLine(path, line, inBase = false) {
  const shown = pathNote(placeText(path, line));
  if (inBase) return html("div", { class: "place" }, shown, span("note", `in ${data.base}`));
  const ask = (event) => {
    if (projectFolder()) return;
    event.preventDefault();
    askForEditor();
  };
  return html(
    "div",
    { class: "place" },
    shown,
    html("button", { class: "copy", title: "Copy the place", click: ({ target }) => copy(shown, target) }, "copy"),
    aim(html("a", { class: "open", "data-path": path, "data-line": line, click: ask }, "open")),
  );
}

byId("editor-settings").addEventListener("click", askForEditor);
byId("editor-save").addEventListener("click", saveEditor);
byId("editor-cancel").addEventListener("click", () => byId("editor").close());
byId("editor-folder").addEventListener("keydown", (event) => {
  if (event.key !== "Enter") return;
  event.preventDefault();
  saveEditor();
});
