// Statuses and notes in plain words. A code that is not known here is shown as it is.

export const STATUSES = new Map([
  ["empty", "No patch"],
  ["out_of_scope", "No file in scope was changed"],
  ["not_applied", "The patch does not apply"],
  ["syntax_error", "A file is not valid Python"],
  ["missing_source", "The repository or commit was missing"],
  ["too_large", "Past the size limit"],
  ["unsupported", "Could not be counted exactly"],
  ["error", "The scorer failed"],
  ["no_amount", "No amount given"],
]);

const NOTES = new Map([
  ["moved_out_of_scope", "Moves code to where it is not counted"],
  ["code_in_string", "Runs code from a string"],
  ["checks_removed", "Removes more checks than it adds"],
  ["matches_reference", "Matches the human fix unit for unit"],
  ["final_newline", "Repaired: no newline at the end"],
  ["short_context", "Repaired: blank context lines were stripped"],
  ["recounted", "Repaired: wrong line counts"],
  ["bare_blank_lines", "Repaired: blank lines lacked their leading space"],
  ["crlf", "Repaired: line ends differ"],
  ["prose", "Repaired: prose around the diff"],
  ["created", "Repaired: a new file not marked as new"],
  ["fuzz", "Repaired: context that does not match"],
]);

export const statusName = (status) => STATUSES.get(status) ?? status;
export const noteName = (code) => NOTES.get(code) ?? code;
