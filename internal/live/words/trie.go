package words

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// trie is a radix tree of words. It finds those with a prefix, or within a typo or two of a term, in a time that hardly
// grows with their number.
type trie struct {
	edge     string // the letters that lead here, after the first
	word     *word  // that ends here, if any
	letters  []rune // the first letter that leads to each child
	children []trie
}

// insert adds w under text, which is what is left of its text at this node.
func (t *trie) insert(text string, w *word) {
	for text != "" {
		letter, rest := cutRune(text)
		i := slices.Index(t.letters, letter)
		if i < 0 {
			t.letters, t.children = append(t.letters, letter), append(t.children, trie{edge: rest, word: w})
			return
		}
		t = &t.children[i]
		shared := commonPrefixLength(t.edge, rest)
		if shared < len(t.edge) { // the new word leaves this edge part of the way along
			lower := *t
			letter, lower.edge = cutRune(t.edge[shared:])
			*t = trie{edge: t.edge[:shared], letters: []rune{letter}, children: []trie{lower}}
		}
		text = rest[shared:]
	}
	t.word = w
}

// commonPrefixLength is in bytes, and covers whole characters.
func commonPrefixLength(a, b string) int {
	for i, r := range a {
		if other, _ := utf8.DecodeRuneInString(b[min(i, len(b)):]); other != r {
			return i
		}
	}
	return len(a)
}

// remove takes out a word that is there, and the nodes that only it needed.
func (t *trie) remove(text string) {
	if text == "" {
		t.word = nil
		return
	}
	letter, rest := cutRune(text)
	i := slices.Index(t.letters, letter)
	child := &t.children[i]
	if child.remove(strings.TrimPrefix(rest, child.edge)); child.word == nil && len(child.children) == 0 {
		t.letters, t.children = slices.Delete(t.letters, i, i+1), slices.Delete(t.children, i, i+1)
	}
}

// appendAll appends every word at or under t.
func (t *trie) appendAll(words []*word) []*word {
	if t.word != nil {
		words = append(words, t.word)
	}
	for i := range t.children {
		words = t.children[i].appendAll(words)
	}
	return words
}

// cursor is a position in a trie: on the edge to node, with ahead still to go. Its node is nil if no word goes there.
type cursor struct {
	node  *trie
	ahead string
}

func (c cursor) child(i int) cursor { return cursor{&c.node.children[i], c.node.children[i].edge} }

// follow moves c along text.
func (c cursor) follow(text string) cursor {
	for _, letter := range text {
		if c.node == nil {
			break
		}
		if c.ahead == "" {
			i := slices.Index(c.node.letters, letter)
			if i < 0 {
				return cursor{}
			}
			c = c.child(i)
		} else if next, rest := cutRune(c.ahead); next == letter {
			c.ahead = rest
		} else {
			return cursor{}
		}
	}
	return c
}

// appendSimilar appends the words that typed leads to from c, with up to that many typos: see mistyped. If unfinished,
// they may go on after it. A word may be appended more than once.
func (c cursor) appendSimilar(words []*word, typed string, typos int, unfinished bool) []*word {
	if typos == 0 {
		c, typed = c.follow(typed), ""
	}
	if c.node == nil {
		return words
	}
	if typed == "" && unfinished {
		return c.node.appendAll(words)
	}
	if typed == "" && c.ahead == "" && c.node.word != nil {
		words = append(words, c.node.word)
	}
	if typos == 0 {
		return words
	}

	_, afterFirst := cutRune(typed)
	first := typed[:len(typed)-len(afterFirst)]
	skipLetter := func(next cursor) {
		words = next.appendSimilar(words, typed, typos-1, unfinished) // it was dropped
		if typed != "" {
			words = next.appendSimilar(words, afterFirst, typos-1, unfinished) // another was typed in its place
		}
	}
	if c.ahead != "" {
		_, rest := cutRune(c.ahead)
		skipLetter(cursor{c.node, rest})
	} else {
		for i := range c.node.children {
			skipLetter(c.child(i))
		}
	}
	if typed == "" {
		return words
	}
	words = c.appendSimilar(words, afterFirst, typos-1, unfinished) // the first letter is extra
	if _, afterSecond := cutRune(afterFirst); afterFirst != "" {
		swapped := c.follow(afterFirst[:len(afterFirst)-len(afterSecond)]).follow(first)
		words = swapped.appendSimilar(words, afterSecond, typos-1, unfinished)
	}
	return c.follow(first).appendSimilar(words, afterFirst, typos, unfinished)
}
