// Draws a chart with Vega, which the workbench serves itself, once the chart is near the visible part of the page.
const NARROW_BELOW = 560;
const ERRORS_ONLY = 1;

// A browser never asks again for a module that it failed to fetch, so each try has an address of its own.
let loading;
const loadVega = () => (loading ??= fetchVega(0));
const fetchVega = (tries) =>
  import(tries ? `/vega.js?try=${tries}` : "/vega.js").catch(async () => {
    await new Promise((done) => setTimeout(done, 2000));
    return fetchVega(tries + 1);
  });

export default {
  template: `<div class="chart" :class="{ wide: !isNarrow }" @pointerup="tapped"></div>`,
  props: { wide: String, narrow: String },
  computed: {
    spec() {
      return this.isNarrow ? this.narrow : this.wide;
    },
  },
  data: () => ({ isNarrow: false }),
  watch: {
    spec() {
      this.draw();
    },
  },
  mounted() {
    const measure = () => (this.isNarrow = this.$el.clientWidth < NARROW_BELOW);
    measure();
    this.resizing = new ResizeObserver(measure);
    this.resizing.observe(this.$el);
    this.nearing = new IntersectionObserver(
      (entries) => {
        if (!entries.some((entry) => entry.isIntersecting)) return;
        this.nearing.disconnect();
        this.isNear = true;
        this.draw();
      },
      { rootMargin: "800px" },
    );
    this.nearing.observe(this.$el);
  },
  unmounted() {
    this.resizing.disconnect();
    this.nearing.disconnect();
    this.drawing?.finalize();
  },
  methods: {
    // A finger cannot hover, so a tap tells the figure that each mark carries for screen readers.
    tapped({ pointerType, target }) {
      const message = target.closest("[role=graphics-symbol][aria-label]")?.getAttribute("aria-label");
      if (pointerType === "mouse" || !message) return;
      this.dismiss?.();
      this.dismiss = Quasar.Notify.create({ message, group: false });
    },
    async draw() {
      if (!this.isNear) return;
      const spec = this.spec;
      await loadVega();
      // Drawn aside and then swapped in, so that the page does not jump.
      const sheet = document.createElement("div");
      const options = { actions: false, renderer: "svg", logLevel: ERRORS_ONLY };
      const drawing = await window.vegaEmbed(sheet, { ...JSON.parse(spec), background: "transparent" }, options);
      if (spec !== this.spec) return drawing.finalize();
      this.drawing?.finalize();
      this.drawing = drawing;
      this.$el.replaceChildren(sheet);
    },
  },
};
