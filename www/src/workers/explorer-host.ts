/** The policy in `index.html` names it too. Tests replace it in the worker's script. */
export const EXPLORER_HOST = "https://godbolt.org";
