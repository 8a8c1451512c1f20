/* Runs a SQL workload on an in-memory database, and prints every row. */
#include <sqlite3.h>
#include <stdio.h>

static const char *const WORKLOAD[] = {
    "CREATE TABLE shops (id INTEGER PRIMARY KEY, name TEXT UNIQUE, region TEXT COLLATE NOCASE)",
    "CREATE TABLE sales (id INTEGER PRIMARY KEY, shop REFERENCES shops, amount REAL, units INT,"
    " note TEXT, serial INT)",
    "CREATE TABLE audit (sale INT, change REAL)",
    "CREATE TRIGGER audited AFTER UPDATE OF amount ON sales"
    " BEGIN INSERT INTO audit VALUES (new.id, new.amount - old.amount); END",
    "WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 40)"
    " INSERT INTO shops SELECT i, printf('shop %03d', i * 37 % 101), char(65 + i % 5) FROM n",
    "WITH RECURSIVE n(i, r) AS (VALUES (1, 12345) UNION ALL"
    " SELECT i + 1, (r * 1103515245 + 12345) % 2147483648 FROM n WHERE i < 3000)"
    " INSERT INTO sales SELECT i, 1 + r / 7 % 40, r % 100000 / 37.0, r % 13,"
    " hex(r) || printf('%.*c', r % 300, 'x'), r * 4000000007 FROM n",
    "CREATE INDEX by_shop ON sales (shop, amount DESC)",
    "CREATE INDEX by_note ON sales (note) WHERE units > 3",
    "ANALYZE",
    "SELECT count(*), sum(units), avg(amount), min(amount), max(serial), total(serial) FROM sales",
    "SELECT region, count(*), round(sum(amount), 3), count(DISTINCT units) FROM sales"
    " JOIN shops ON shops.id = shop GROUP BY region HAVING count(*) > 1 ORDER BY 3 DESC",
    "SELECT name, (SELECT max(amount) FROM sales WHERE shop = shops.id) FROM shops"
    " LEFT JOIN audit ON sale = id WHERE name LIKE '%0_1' OR name GLOB '*[2-4]7' ORDER BY name",
    "SELECT id, rank() OVER w, sum(amount) OVER w FROM sales WHERE shop = 7"
    " WINDOW w AS (ORDER BY units, id ROWS 2 PRECEDING) LIMIT 8",
    "SELECT units FROM sales WHERE amount < 50 EXCEPT SELECT id FROM shops WHERE id % 3 = 0",
    "SELECT 1e308 * 10, 1.0 / 3, -7 / 2, -7 % 3, 9223372036854775807 + 1, 1 << 40 >> 3,"
    " CAST('12.5e3x' AS REAL), CAST(-3.99 AS INT), printf('%.12g %x %10.3e', 2.0 / 7, 1 << 35, 5e-7)",
    "SELECT upper(substr(name, 2, 5)), instr(name, '0'), replace(name, 'o', '\xc3\xb6'), quote(x'00ff')"
    " FROM shops ORDER BY id DESC LIMIT 3",
    "SELECT date('2024-02-28', '+2 days'), julianday('2000-01-01 12:00'), unixepoch('2040-05-06')",
    "SELECT json_group_array(json_object('id', id, 'r', region)) -> '$[2]' FROM shops",
    "BEGIN; DELETE FROM sales WHERE units < 9; SELECT count(*) FROM sales; ROLLBACK",
    "UPDATE sales SET amount = amount * 1.075, note = note || 'y' WHERE shop IN (3, 5, 8)",
    "DELETE FROM sales WHERE id % 7 = 0",
    "INSERT INTO shops VALUES (1, 'again', 'z') ON CONFLICT DO UPDATE SET region = 'z' RETURNING *",
    "INSERT INTO shops VALUES (2, 'again', 'z')",
    "ALTER TABLE audit RENAME COLUMN change TO difference",
    "SELECT count(*), sum(difference) FROM audit",
    "VACUUM",
    "SELECT count(*), sum(length(note)) FROM sales",
    "PRAGMA integrity_check",
};

static int print_row(void *context, int count, char **values, char **names) {
  (void)context, (void)names;
  for (int i = 0; i < count; i++) printf("%s%s", i ? "|" : "  ", values[i] ? values[i] : "NULL");
  return putchar('\n') == EOF;
}

int main(void) {
  sqlite3 *database;
  setvbuf(stdout, 0, _IOLBF, 0);
  if (sqlite3_open(":memory:", &database) != SQLITE_OK) return 1;
  for (unsigned i = 0; i < sizeof WORKLOAD / sizeof *WORKLOAD; i++) {
    printf("%.60s\n", WORKLOAD[i]);
    if (sqlite3_exec(database, WORKLOAD[i], print_row, 0, 0) != SQLITE_OK)
      printf("  error: %s\n", sqlite3_errmsg(database));
  }
  return sqlite3_close(database);
}
