import { whole } from "../format.js";
import { card, table } from "./layout.js";

export function peopleCard(people) {
  const row = ({ name, reference, spellings, mentions }) => [
    name,
    reference,
    spellings.join(", "),
    whole(mentions),
  ];
  const headings = ["Name", "First reference", "Written as", "Mentions"];
  return people.length > 0 && card("People", null, table(headings, people.map(row)));
}
