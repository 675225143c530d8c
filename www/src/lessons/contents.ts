// The course. A test holds this list to the files in `www/lessons` and their titles.

export interface Entry {
  file: string;
  title: string;
}

export const CHAPTERS: Record<string, Entry[]> = {
  "The IR": [
    { file: "01-ssa", title: "SSA and phi" },
    { file: "02-mem2reg", title: "From stack slots to SSA" },
    { file: "03-poison", title: "Poison and undefined behaviour" },
  ],
  FileCheck: [
    { file: "04-first-directive", title: "Your first directive" },
    { file: "05-variables", title: "Variables" },
    { file: "06-dag", title: "Any order, with DAG" },
    { file: "07-not", title: "What must not be there" },
    { file: "08-empty-checks", title: "Checks that test nothing" },
  ],
  "Vector predication": [
    { file: "09-masks", title: "Masks and the EVL" },
    { file: "10-safe-divisors", title: "Safe divisors" },
    { file: "11-reductions", title: "Reductions" },
    { file: "12-memory", title: "Loads and stores" },
    { file: "13-scalable", title: "Scalable vectors" },
    { file: "14-clang-loop", title: "A vectorised loop from clang" },
    { file: "15-reverse", title: "A fault in LLVM's reverse" },
    { file: "16-branch-to-scalar", title: "Branch to mask to scalar" },
  ],
  GPUs: [
    { file: "17-divergence", title: "A divergent branch" },
    { file: "18-aggregate-select", title: "SPIR-V: selecting a struct" },
    { file: "19-overflow", title: "SPIR-V: overflow by hand" },
  ],
};
