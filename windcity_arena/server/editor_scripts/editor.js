// Sets Ace up, and joins it to the drafts and the results.

ace.config.set("useStrictCSP", true); // it then adds no styles of its own to the page
ace.config.set("basePath", `${setup.root}ace/`);

const code = ace.edit("code", {
  enableKeyboardAccessibility: true,
  textInputAriaLabel: "Your bot's code",
  showPrintMargin: false,
  showFoldWidgets: false,
  displayIndentGuides: false,
  enableMobileMenu: false,
  wrap: true,
});
code.renderer.setScrollMargin(10, 10);

// The mark on a faulty line lasts until the next change.
function clearMark() {
  code.session.clearAnnotations();
  for (const marker of Object.values(code.session.getMarkers())) {
    if (marker.clazz === "faulty-line") code.session.removeMarker(marker.id);
  }
}

function markLine({ line, text }, sent) {
  if (!line || code.getValue() !== sent) return;
  code.session.setAnnotations([{ row: line - 1, text, type: "error" }]);
  code.session.addMarker(new ace.Range(line - 1, 0, line - 1, Infinity), "faulty-line", "fullLine");
  code.gotoLine(line, Infinity);
}

// The starter's method `place`, which the reference's first idea replaces.
const PLACE = /^ {4}def place\(.*(\s*\n {8}.*)+/m;

byId("use-idea").addEventListener("click", () => {
  const found = code.getValue().match(PLACE);
  if (!found) return;
  const [start, end] = [found.index, found.index + found[0].length].map((at) => code.session.doc.indexToPosition(at));
  const newEnd = code.session.replace(ace.Range.fromPoints(start, end), byId("idea").textContent);
  code.selection.setRange(ace.Range.fromPoints(start, newEnd));
  code.scrollToLine(start.row, true);
  byId("code").scrollIntoView({ behavior: "smooth", block: "nearest" });
});

const results = new Results(markLine);
const drafts = new Drafts((text, fileName) => {
  const session = ace.createEditSession(text);
  session.setOptions({ useWorker: false, wrap: true, tabSize: 4, useSoftTabs: !/^\t/m.test(text) });
  session.setMode(`ace/mode/${setup.modes[fileName.slice(fileName.lastIndexOf("."))]}`);
  session.on("change", () => (clearMark(), drafts.changed(session.getValue())));
  code.setSession(session);
  byId("first-idea").hidden = !PLACE.test(text);
});

function send(action) {
  const text = code.getValue();
  if (!byId(action) || byId(action).disabled) return;
  if (action === "enter") drafts.entered = text;
  clearMark();
  results[action](new File([text], drafts.fileName), text);
}

for (const action of ["try", "enter"]) byId(action)?.addEventListener("click", () => send(action));
code.commands.addCommands([
  { name: "try", bindKey: { win: "Ctrl-Enter", mac: "Command-Enter|Ctrl-Enter" }, exec: () => send("try") },
  { name: "save", bindKey: { win: "Ctrl-S", mac: "Command-S" }, exec: () => drafts.save() },
]);
// These would load parts of Ace that the server does not offer.
code.commands.removeCommands(["showSettingsMenu", "openCommandPalette", "gotoline"]);
drafts.start();
