// A report, as tall as it needs, so that the page has one scroll bar. Its contents stay in view as the page scrolls.
export default {
  template: `<iframe class="report" title="The report" @load="fit"></iframe>`,
  mounted() {
    addEventListener("scroll", this.keepContentsInView, { passive: true });
  },
  unmounted() {
    removeEventListener("scroll", this.keepContentsInView);
  },
  methods: {
    fit() {
      const page = this.$el.contentDocument.documentElement;
      new ResizeObserver(() => (this.$el.style.height = `${page.offsetHeight + 2}px`)).observe(page);
    },
    keepContentsInView() {
      const contents = this.$el.contentDocument?.querySelector("nav");
      if (contents) contents.style.top = `${Math.max(0, -this.$el.getBoundingClientRect().top)}px`;
    },
  },
};
