"use strict";

// A file is held once, however many places offer it.
for (const link of document.querySelectorAll('a[href^="#file-"]')) {
  const held = document.getElementById(link.hash.slice(1));
  link.download = held.download;
  link.href = held.href;
}
