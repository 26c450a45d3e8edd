import { expect, test } from "vitest";
import { node } from "../../api/samples";
import { projectColumns } from "./columns";

const withStatuses = (...statuses: (string | null)[]) =>
  projectColumns(statuses.map((status, i) => node(`p${i}`, { type: "project", status })));

test("columns run from work in hand, through unknown words, to finished and unset", () => {
  const columns = withStatuses(
    null,
    "archived",
    "done",
    "zany",
    "brewing",
    "paused",
    "planned",
    "blocked",
    "active",
  );
  expect(columns.map(({ status }) => status).join()).toBe(
    "active,blocked,planned,paused,brewing,zany,done,archived,",
  );
});

test("case, hyphens and padding do not split a column", () => {
  const columns = withStatuses("In-Progress", "in progress ", "IN_PROGRESS", " ", null);
  expect(columns.map(({ stage, projects }) => [stage, projects.length])).toEqual([
    ["active", 3],
    ["none", 2],
  ]);
});

test("a column holds only projects, the latest first", () => {
  const [column] = projectColumns([
    node("undated", { type: "project" }),
    node("old", { type: "project", updated: "2024-01-02" }),
    node("idea", { type: "idea" }),
    node("new", { type: "project", updated: "2025-01-01" }),
  ]);
  expect(column?.projects.map(({ id }) => id)).toEqual(["new", "old", "undated"]);
});
