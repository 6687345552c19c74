"""What the deletion model sees of each token: its place in the tree and in the line."""

from collections.abc import Iterator

from streamer.compression.sentence import FINITE, SUBJECTS, Node, Sentence


def token_features(sentence: Sentence) -> list[list[str]]:
    depths: dict[Node, int] = {}
    for node in sentence.top_down:
        depths[node] = depths.get(node.head, -1) + 1
    commas = brackets = quotes = verbs = 0
    rows = []
    for node in sentence.nodes:
        running = f"{min(commas, 3)} {brackets > 0} {quotes % 2} {min(verbs, 3)}"
        values = [running, f"{min(depths[node], 7)} {node.relation}", *_describe(sentence, node)]
        rows.append([f"{slot} {value}" for slot, value in enumerate(values)])
        rows[-1] += {f"child {child.relation} {node.relation}" for child in node.children}
        rows[-1] += {f"below {child.form}" for child in node.children}
        rows[-1] += {f"beside {each.relation} {each.at < node.at}" for each in node.head.children}
        commas += node.form == ","
        brackets += (node.form == "(") - (node.form == ")")
        quotes += node.form == '"'
        verbs += node.tag in FINITE
    return rows


def _describe(sentence: Sentence, node: Node) -> Iterator[object]:
    head, relation, root = node.head, node.relation, sentence.top_down[0]
    extent = node.extent or range(node.at, node.at + 1)
    inside = sentence[extent]
    side = "L" if node.at < head.at else "R"
    first = inside[0].form
    before, after = sentence.form(extent.start - 1), sentence.form(extent.stop)
    complement = next(iter(node.dependents("pobj", "pcomp", "dobj", "ccomp", "xcomp")), node)
    subject = next(iter(node.dependents(*SUBJECTS)), None)
    earlier = [each for each in head.children if head.at < each.at < node.at and each.extent]
    size = len(extent).bit_length()

    def tag(at: int) -> str:
        return sentence.nodes[at].tag if 0 <= at < len(sentence) else ""

    yield from (node.form, node.lemma, node.tag, node.form[-3:], head.lemma, head.head.lemma)
    yield from (root.lemma, first, before, after, complement.lemma, inside[-1].form)
    yield from (sentence.form(node.at - 1), sentence.form(node.at + 1))
    yield relation, side
    yield relation, node.lemma
    yield relation, head.lemma
    yield relation, node.tag, head.tag
    yield relation, head.relation, side
    yield relation, head.relation, head.head.relation
    yield relation, size
    yield relation, first
    yield relation, before if not before.isalpha() else tag(extent.start - 1)
    yield relation, after if not after.isalpha() else tag(extent.stop)
    yield relation, node.entity, head.entity, node.begins_entity
    yield relation, len(earlier), earlier[-1].relation if earlier else ""
    yield relation, side, abs(node.at - head.at).bit_length()
    yield node.lemma, head.lemma
    yield node.lemma, head.relation
    yield node.lemma, complement.entity or complement.tag
    yield complement.entity, complement.relation
    yield node.entity, node.text[0].isupper(), node.text.isupper(), node.text[0].isdigit()
    yield head.entity, head.tag
    yield tag(node.at - 1), node.tag, tag(node.at + 1)
    yield tag(extent.start - 2), tag(extent.start - 1)
    yield tag(extent.stop), tag(extent.stop + 1)
    yield subject and (subject.lemma if subject.tag == "PRP" else subject.tag), relation
    yield subject and subject.lemma
    yield min(node.at // 2, 20)
    yield min(extent.start // 3, 12), side
    yield 10 * node.at // len(sentence)
    yield min(len(sentence) // 6, 10)
    yield (len(sentence) - extent.stop).bit_length()
    yield 8 * len(extent) // len(sentence), relation
    yield node.at < root.at, abs(node.at - root.at).bit_length()
    yield 5 * root.at // len(sentence), bool(root.dependents("ccomp")), head.is_root
    yield sorted({each.entity for each in inside})[:4]
    yield sentence.forms.index(node.form) < node.at, node.tag
