// The one field in which a fight is answered. It outlasts each question, so what is typed in it stays, and so does
// the focus. An answer names the question that was on show, and is cleared only once the server has taken it.
export default {
  template: `
    <div class="line answering">
      <q-input ref="field" v-model="text" :label="label" class="grow" outlined dense stack-label autocomplete="off"
        autocapitalize="off" spellcheck="false" enterkeyhint="go" :hint="hint" hide-bottom-space
        @update:model-value="hint = undefined; sent = null" @keydown.enter="(key) => key.repeat || send()" />
      <q-btn :label="text.trim() ? 'Answer' : verb" :icon="text.trim() ? 'check' : icon" class="main large once"
        unelevated no-caps @click="send" />
    </div>`,
  props: { label: String, verb: String, icon: String, question: Number, seen: Number, taken: Boolean },
  emits: ["answered"],
  data: () => ({ text: "", hint: undefined, sent: null, count: 0 }),
  mounted() {
    // A message may have been lost with the connection, and its answer would be waited for without end.
    this.$nextTick(() => window.socket.on("connect", () => (this.count = this.seen)));
  },
  watch: {
    seen() {
      this.count = Math.max(this.count, this.seen);
      if (this.taken && this.sent === this.text) this.text = "";
    },
  },
  methods: {
    send() {
      if (this.count > this.seen) {
        if (this.sent === null) this.hint = "The last answer was still on its way. Press Enter again.";
        return;
      }
      [this.sent, this.hint] = [this.text, undefined];
      this.$emit("answered", { text: this.text, question: this.question, number: ++this.count });
      if (this.text) this.$refs.field.select();
    },
  },
};
