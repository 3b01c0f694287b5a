// A table's cells. An edit is sent as it is made, and stays on show, even over a reload, until the server has seen it.
import * as AgGrid from "nicegui-aggrid";

AgGrid.ModuleRegistry.registerModules([AgGrid.AllCommunityModule]);
const byName = (a, b) => a.localeCompare(b, undefined, { numeric: true });

export default {
  template: `<div class="grid"></div>`,
  // Each row has its `name`, its `cells` and their `marks`. `seen` is the number of the last edit that has arrived.
  props: { game: String, table: String, columns: Array, rows: Array, seen: Number },
  emits: ["edited", "chosen"],
  created() {
    this.unseen = [];
    this.count = 0;
  },
  mounted() {
    this.grid = AgGrid.createGrid(this.$el, {
      theme: AgGrid.themeQuartz,
      getRowId: ({ data }) => data.name,
      rowSelection: { mode: "singleRow", checkboxes: false },
      rowHeight: 34,
      headerHeight: 38,
      animateRows: false,
      suppressMovableColumns: true,
      singleClickEdit: quintain.isTouch,
      stopEditingWhenCellsLoseFocus: true,
      enterNavigatesVerticallyAfterEdit: true,
      tabToNextCell: ({ editing, nextCellPosition }) => (editing && nextCellPosition) || false,
      onCellFocused: () => this.choose(),
      onCellEditingStopped: () => this.isBehind && this.show(),
    });
    const unseen = quintain.tab.get(`cells ${this.game}`) ?? [];
    unseen.forEach((edit) => this.send(edit));
    this.show();
    const finishEdit = () => this.grid.stopEditing();
    this.stopListening = quintain.beforeLeaving(this.$el, finishEdit);
    this.$nextTick(() => window.socket.on("connect", () => this.unseen.splice(0).forEach((edit) => this.send(edit))));
  },
  unmounted() {
    this.stopListening();
    this.grid.destroy();
  },
  updated() {
    this.unseen = this.unseen.filter((edit) => edit.number > this.seen);
    quintain.tab.set(`cells ${this.game}`, this.unseen);
    this.show();
  },
  methods: {
    show() {
      this.isBehind = this.grid.getEditingCells().length > 0;
      const shown = JSON.stringify([this.table, this.columns, this.rows, this.seen]);
      if (this.isBehind || shown === this.shown) return;
      this.shown = shown;
      const rows = JSON.parse(JSON.stringify(this.rows));
      for (const { table, row, column, text } of this.unseen) {
        const found = table === this.table && rows.find((one) => one.name === row);
        if (found) found.cells[column] = text;
      }
      const shape = JSON.stringify([this.table, this.columns.map(({ name, usual }) => [name, usual])]);
      if (shape !== this.shape) this.grid.setGridOption("columnDefs", this.columns.map(this.column));
      this.shape = shape;
      this.shownTable = this.table;
      this.grid.setGridOption("rowData", rows);
      this.grid.refreshCells({ force: true });
      // If the chosen row has gone, the one that took its place was not chosen.
      if (this.chosenCell().row !== this.chosen?.row || this.chosen?.table !== this.table) this.grid.clearFocusedCell();
      this.choose();
    },
    column({ name, meaning, usual, letters }) {
      const isName = name === "name";
      const cell = ({ data }) => (isName ? data.name : Object.hasOwn(data.cells, name) ? data.cells[name] : "");
      return {
        colId: name,
        headerName: name,
        headerTooltip: meaning,
        editable: !isName,
        pinned: isName,
        cellDataType: false,
        width: Math.min(44 + 7 * letters, isName ? 170 : 260),
        comparator: byName,
        valueGetter: cell,
        valueFormatter: ({ value }) => value || usual,
        valueSetter: ({ data, newValue }) => {
          data.cells[name] = (newValue ?? "").trim();
          this.send({ table: this.shownTable, row: data.name, column: name, text: data.cells[name] });
          return true;
        },
        cellClassRules: {
          usual: ({ value }) => !value,
          edited: ({ data }) => data.marks[name] === "edited",
          wrong: ({ data }) => data.marks[name] === "wrong",
        },
      };
    },
    send(edit) {
      this.unseen.push({ ...edit, number: ++this.count });
      quintain.tab.set(`cells ${this.game}`, this.unseen);
      if (window.socket?.connected || !window.did_handshake) this.$emit("edited", this.unseen.at(-1));
    },
    chosenCell() {
      const cell = this.grid.getFocusedCell();
      const node = cell && this.grid.getDisplayedRowAtIndex(cell.rowIndex);
      return { table: this.shownTable, row: node?.id ?? "", column: node ? cell.column.getColId() : "" };
    },
    choose() {
      const chosen = this.chosenCell();
      if (chosen.row) this.grid.getRowNode(chosen.row).setSelected(true);
      else this.grid.deselectAll();
      if (JSON.stringify(chosen) !== JSON.stringify(this.chosen)) this.$emit("chosen", chosen);
      this.chosen = chosen;
    },
    async reveal(row, column) {
      // A dialog that is closing would give the focus back to the button that opened it.
      do await new Promise((done) => setTimeout(done, 20));
      while (document.querySelector(".q-dialog"));
      const node = this.grid.getRowNode(row);
      if (!node) return;
      this.grid.ensureNodeVisible(node);
      this.grid.ensureColumnVisible(column);
      this.grid.setFocusedCell(node.rowIndex, column);
    },
  },
};
