// A text editor whose text belongs to the browser. The server's copy is taken only when all that was typed has been
// answered. Each file has its own history, and what the server has not confirmed is kept for after a reload.
import * as CM from "nicegui-codemirror";

const TYPING_PAUSE = 300; // milliseconds
const fromServer = CM.Annotation.define();
const markLine = CM.StateEffect.define();
const wrongLine = CM.StateField.define({
  create: () => CM.Decoration.none,
  update(marks, change) {
    const line = change.effects.find((effect) => effect.is(markLine))?.value;
    if (line === undefined) return marks.map(change.changes);
    if (line < 1 || line > change.state.doc.lines) return CM.Decoration.none;
    return CM.Decoration.set(CM.Decoration.line({ class: "wrong" }).range(change.state.doc.line(line).from));
  },
  provide: (field) => CM.EditorView.decorations.from(field),
});

export default {
  template: `<div class="editor"></div>`,
  // `seen` is the number of the last message that the server has had. `held` files wait for the user to choose.
  props: { game: String, file: String, language: String, text: String, seen: Number, held: Array, wrong: Number },
  emits: ["typed"],
  created() {
    this.files = new Map(); // each with its `state`, the text last `sent`, and the text last `agreed` on
    this.count = 0;
  },
  mounted() {
    this.view = new CM.EditorView({ parent: this.$el });
    const unconfirmed = quintain.tab.get(`texts ${this.game}`) ?? {};
    this.show();
    for (const [file, { text, sent, agreed }] of Object.entries(unconfirmed)) {
      this.$emit("typed", { file, text, sent, agreed, number: ++this.count, again: true });
    }
    this.stopListening = quintain.beforeLeaving(this.$el, () => this.send());
    this.$nextTick(() => window.socket.on("connect", () => this.sendAgain()));
  },
  unmounted() {
    this.stopListening();
    this.view.destroy();
  },
  updated() {
    this.show();
  },
  methods: {
    show() {
      if (this.open?.name !== this.file) this.switchFile();
      const open = this.open;
      if (this.seen === this.count && !open.isUnsent) {
        this.replaceText(this.text);
        open.sent = this.text;
        if (!this.held.includes(open.name)) open.agreed = this.text;
        for (const file of this.files.values()) file.isUnconfirmed = this.held.includes(file.name);
        this.view.dispatch({ effects: markLine.of(this.wrong) });
        if (this.count) this.keep();
      }
    },
    switchFile() {
      this.send();
      if (this.open) this.open.state = this.view.state;
      const { file: name, text } = this;
      if (!this.files.has(name)) this.files.set(name, { name, state: this.newState(), sent: text, agreed: text });
      const open = (this.open = this.files.get(name));
      this.view.setState(open.state);
      CM.LanguageDescription.matchLanguageName(CM.languages, this.language, false)
        ?.load()
        .then((support) => open === this.open && this.view.dispatch({ effects: this.syntax.reconfigure(support) }));
    },
    newState() {
      this.syntax ??= new CM.Compartment();
      const onUpdate = (update) => {
        if (update.transactions.some((one) => one.docChanged && !one.annotation(fromServer))) this.typed();
      };
      const extensions = [
        CM.basicSetup,
        CM.themes.githubLight,
        CM.keymap.of([CM.indentWithTab]),
        CM.indentUnit.of("    "),
        CM.EditorView.lineWrapping,
        CM.EditorView.contentAttributes.of({ "aria-label": "Text of the file" }),
        CM.EditorView.updateListener.of(onUpdate),
        CM.EditorView.domEventHandlers({ blur: () => this.send() }),
        this.syntax.of([]),
        wrongLine,
      ];
      return CM.EditorState.create({ doc: this.text, extensions });
    },
    replaceText(text) {
      const old = this.view.state.doc.toString();
      if (old === text) return;
      let [from, to, end] = [0, old.length, text.length];
      while (from < to && from < end && old[from] === text[from]) from++;
      while (to > from && end > from && old[to - 1] === text[end - 1]) to--, end--;
      const annotations = [fromServer.of(true), CM.Transaction.addToHistory.of(false)];
      this.view.dispatch({ changes: { from, to, insert: text.slice(from, end) }, annotations });
    },
    typed() {
      this.open.isUnsent = this.open.isUnconfirmed = true;
      clearTimeout(this.pause);
      this.pause = setTimeout(() => this.send(), TYPING_PAUSE);
    },
    send() {
      if (!this.open?.isUnsent) return;
      if (window.socket.connected) this.sendFile(this.open, false);
      this.keep();
    },
    sendAgain() {
      for (const file of this.files.values()) if (file.isUnconfirmed) this.sendFile(file, true);
    },
    sendFile(file, again) {
      const { name, sent, agreed } = file;
      file.sent = this.textOf(file);
      file.isUnsent = false;
      this.$emit("typed", { file: name, text: file.sent, sent, agreed, number: ++this.count, again });
    },
    textOf(file) {
      return (file === this.open ? this.view.state : file.state).doc.toString();
    },
    keep() {
      const files = [...this.files.values()].filter((file) => file.isUnconfirmed);
      const kept = files.map((file) => [file.name, { text: this.textOf(file), sent: file.sent, agreed: file.agreed }]);
      quintain.tab.set(`texts ${this.game}`, Object.fromEntries(kept));
    },
    async reveal(line) {
      await this.$nextTick();
      const { from } = this.view.state.doc.line(Math.min(Math.max(1, line), this.view.state.doc.lines));
      this.view.dispatch({ selection: { anchor: from }, effects: CM.EditorView.scrollIntoView(from, { y: "center" }) });
      this.view.focus();
    },
  },
};
