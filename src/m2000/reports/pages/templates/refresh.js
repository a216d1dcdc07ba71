// Reloading would close what the reader has opened.
setInterval(() => document.querySelector("details[open]") || location.reload(), 5000);
