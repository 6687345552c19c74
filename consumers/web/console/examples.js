export const SENTENCE =
  "In order to protect the harbor, the city council has finally made a decision " +
  "to build a very large wall, which will not be finished before 2030.";

export const TRANSLATIONS = [
  "The government announced a new plan of the flood protection on Monday.\n" +
    "Verhagen said that the work will start in the north.",
  "The government announced a new flood protection plan on Monday.\n" +
    "Prime Minister Anna Verhagen said that work will begin in the north.",
  "On Monday, the government presented a new flood protection plan.\n" +
    "Prime Minister Anna Verhagen said the work will start in the north.",
];

export const REPORTS = [
  "The river flooded the old town on Sunday after a week of heavy rain. " +
    "About 300 people had to leave their homes. The bridge is still open.",
  "Heavy rain made the river flood the old town on Sunday. " +
    "Schools will stay closed until Thursday, the mayor said.",
  "About 300 people left their homes when the river flooded the old town. " +
    "The mayor said that schools will stay closed until Thursday.",
];
