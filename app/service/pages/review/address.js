// All that is chosen on the page stands in its address, so that any view has a link and outlasts a reload.

export const chosen = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

export function link(changes) {
  const entries = Object.entries({ ...chosen(), ...changes }).filter(([, value]) => value);
  return `#${new URLSearchParams(entries)}`;
}

/** Change the view without adding a step for the browser's Back button. */
export const amend = (changes) => location.replace(link(changes));
