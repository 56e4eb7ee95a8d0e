// The card that explains the mark under the pointer or the keyboard's focus.

const card = document.getElementById("tooltip");

export function hideTooltip() {
  card.hidden = true;
}

function showTooltip(target, content) {
  card.replaceChildren(...content.filter(Boolean));
  card.hidden = false;
  const mark = target.getBoundingClientRect();
  const { width, height } = card.getBoundingClientRect();
  const left = mark.left + mark.width / 2 - width / 2;
  const top = mark.top - height - 8 > 0 ? mark.top - height - 8 : mark.bottom + 8;
  card.style.left = `${scrollX + Math.max(8, Math.min(left, document.documentElement.clientWidth - width - 8))}px`;
  card.style.top = `${scrollY + top}px`;
}

/** The attributes that give an element a tooltip. `highlight` is told when it opens and when it shuts. */
export function withTooltip(content, highlight) {
  const open = (event) => {
    showTooltip(event.currentTarget, content());
    highlight?.(true);
  };
  const shut = () => {
    hideTooltip();
    highlight?.(false);
  };
  return { onpointerenter: open, onfocus: open, onpointerleave: shut, onblur: shut };
}

addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip());
