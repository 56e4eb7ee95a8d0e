// What Python put into the page: the boards' attempts, the wording, and the facts of the results format.
export const DATA = JSON.parse(document.getElementById("data").textContent);
