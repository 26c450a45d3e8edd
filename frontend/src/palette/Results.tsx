import type { MouseEvent } from "react";
import type { Option, Section } from "./section";

export const optionId = (section: Section, option: Option) =>
  `palette-${encodeURIComponent(`${section.label}:${option.key}`)}`;

interface ResultsProps {
  id: string;
  sections: readonly Section[];
  activeId: string | undefined;
  onPoint(id: string): void;
  onChoose(option: Option): void;
}

export function Results({ id, sections, activeId, onPoint, onChoose }: ResultsProps) {
  const filled = sections.filter((section) => section.options.length > 0);

  function choose(event: MouseEvent, option: Option): void {
    if (event.metaKey || event.ctrlKey || event.shiftKey) return;
    event.preventDefault();
    onChoose(option);
  }

  return (
    <div
      id={id}
      className="palette-results"
      role="listbox"
      aria-label="Results"
      aria-busy={sections.some((section) => section.stale)}
      hidden={filled.length === 0}
      tabIndex={-1}
      // The input keeps the focus, so that typing can go on.
      onMouseDown={(event) => event.preventDefault()}
    >
      {filled.map((section) => (
        // biome-ignore lint/a11y/useSemanticElements: a listbox may hold only groups and options
        <div key={section.label} role="group" aria-label={section.label} data-pinned={section.pinned}>
          {!section.pinned && (
            <div className="eyebrow" aria-hidden="true">
              {section.label}
            </div>
          )}
          {section.options.map((option) => (
            <a
              key={option.key}
              id={optionId(section, option)}
              href={option.href}
              role="option"
              tabIndex={-1}
              aria-selected={optionId(section, option) === activeId}
              onMouseMove={() => onPoint(optionId(section, option))}
              onClick={(event) => choose(event, option)}
            >
              {option.content}
            </a>
          ))}
        </div>
      ))}
    </div>
  );
}
