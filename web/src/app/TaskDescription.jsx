import { Term } from "../components/Term.jsx";
import { isRunLoaded, setup } from "../state/page.js";
import { TourButton } from "./guides.jsx";

/** Matches the first square brackets, which mark the glossary term in a task description. */
const TERM_PATTERN = /^(.*?)\[(.*?)\](.*)$/s;

export function TaskDescription() {
  const [, before, term, after] = setup.value.task_description.match(TERM_PATTERN) ?? [];
  return (
    <p class={isRunLoaded.value ? "task-description" : "task-description invisible"}>
      {before}
      <Term name="network">{term}</Term>
      {after} <TourButton />
    </p>
  );
}
