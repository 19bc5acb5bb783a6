// Signs in by a recovery phrase, which never leaves the browser.

import { readPhrase, signInToken } from "./custody-phrase.js";
import { all, complain, one, reveal } from "./dom.js";

for (const form of all("#by-phrase form", HTMLFormElement)) {
  form.onsubmit = async (event) => {
    event.preventDefault();
    try {
      form.action = `/carry-on/${await signInToken(await readPhrase(one("#phrase", HTMLInputElement)?.value ?? ""))}`;
      form.submit();
    } catch (error) {
      complain(error);
    }
  };
}
reveal("by-phrase", Boolean(crypto.subtle));
