package pbf

import (
	"errors"
	"math"
)

// maxListLength bounds the memory that one list in a block can take. A block has 8,000 elements as a rule,
// but some writers fill it by size.
const maxListLength = 8 << 20

var (
	errLongList   = errors.New("a list is too long")
	errUneven     = errors.New("lists that belong together differ in length")
	errNoString   = errors.New("a tag refers to a text that is not there")
	errOffTheMap  = errors.New("a node is not on Earth")
	errMemberType = errors.New("a relation has a member of no known type")
)

// Field numbers of PrimitiveBlock and PrimitiveGroup.
const (
	stringsField     = 1
	groupField       = 2
	granularityField = 17
	latOffsetField   = 19
	lngOffsetField   = 20

	nodeField     = 1
	denseField    = 2
	wayField      = 3
	relationField = 4
)

// Field numbers of Node, DenseNodes, Way and Relation.
const (
	idField     = 1
	keysField   = 2
	valuesField = 3

	latField, lngField, denseTagsField     = 8, 9, 10
	refsField                              = 8
	rolesField, memberIDsField, typesField = 8, 9, 10
)

// blockReader decodes data blocks, reusing its memory from one element to the next.
type blockReader struct {
	Handler
	strings                           []string
	granularity, latOffset, lngOffset float64 // in nanodegrees

	lists    [typesField + 1][]int64 // the current element's numbers, by field
	node     Node
	way      Way
	relation Relation
}

func (b *blockReader) read(block []byte) error {
	b.strings, b.granularity, b.latOffset, b.lngOffset = b.strings[:0], 100, 0, 0
	// The groups need the block's other fields, which may come after them.
	err := eachField(block, func(f field) error {
		switch f.id {
		case stringsField:
			return eachField(f.bytes, b.addString)
		case granularityField:
			b.granularity = float64(int64(f.number))
		case latOffsetField:
			b.latOffset = float64(int64(f.number))
		case lngOffsetField:
			b.lngOffset = float64(int64(f.number))
		}
		return nil
	})
	if err != nil {
		return err
	}
	return eachField(block, func(f field) error {
		if f.id != groupField {
			return nil
		}
		return eachField(f.bytes, b.readElement)
	})
}

func (b *blockReader) addString(f field) error {
	if len(b.strings) == maxListLength {
		return errLongList
	}
	b.strings = append(b.strings, string(f.bytes))
	return nil
}

func (b *blockReader) readElement(element field) error {
	var emit func() error
	switch {
	case element.id == nodeField && b.Node != nil:
		emit = b.emitNode
	case element.id == denseField && b.Node != nil:
		emit = b.emitDenseNodes
	case element.id == wayField && b.Way != nil:
		emit = b.emitWay
	case element.id == relationField && b.Relation != nil:
		emit = b.emitRelation
	default:
		return nil
	}
	for i := range b.lists {
		b.lists[i] = b.lists[i][:0]
	}
	err := eachField(element.bytes, func(f field) (err error) {
		// Fields 4 to 7 hold authors and versions.
		if idField <= f.id && f.id <= valuesField || latField <= f.id && f.id <= typesField {
			b.lists[f.id], err = f.appendTo(b.lists[f.id])
		}
		return err
	})
	if err != nil {
		return err
	}
	return emit()
}

func (b *blockReader) emitNode() (err error) {
	ids, lats, lngs := accumulate(b.lists[idField]), accumulate(b.lists[latField]), accumulate(b.lists[lngField])
	if len(ids) != 1 || len(lats) != 1 || len(lngs) != 1 {
		return errUneven
	}
	if b.node.Tags, err = b.readTags(b.node.Tags); err != nil {
		return err
	}
	return b.placeNode(ids[0], lats[0], lngs[0])
}

func (b *blockReader) emitDenseNodes() (err error) {
	ids, lats, lngs := accumulate(b.lists[idField]), accumulate(b.lists[latField]), accumulate(b.lists[lngField])
	if len(lats) != len(ids) || len(lngs) != len(ids) {
		return errUneven
	}
	// Each node has its keys and values in turn, and then a zero. The list is empty if no node has tags.
	tags := b.lists[denseTagsField]
	for i, id := range ids {
		for b.node.Tags = b.node.Tags[:0]; len(tags) > 0 && tags[0] != 0; tags = tags[2:] {
			if len(tags) < 2 {
				return errUneven
			}
			if b.node.Tags, err = b.appendTag(b.node.Tags, tags[0], tags[1]); err != nil {
				return err
			}
		}
		tags = tags[min(1, len(tags)):]
		if err := b.placeNode(id, lats[i], lngs[i]); err != nil {
			return err
		}
	}
	return nil
}

// placeNode hands on the node whose tags have been read.
func (b *blockReader) placeNode(id, lat, lng int64) error {
	const nanodegreesPerUnit = 1e9 / UnitsPerDegree
	north := math.Round((b.latOffset + b.granularity*float64(lat)) / nanodegreesPerUnit)
	east := math.Round((b.lngOffset + b.granularity*float64(lng)) / nanodegreesPerUnit)
	if math.Abs(north) > 90*UnitsPerDegree || math.Abs(east) > 180*UnitsPerDegree {
		return errOffTheMap
	}
	b.node.ID, b.node.Position = id, Position{Lat: int32(north), Lng: int32(east)}
	b.Node(&b.node)
	return nil
}

func (b *blockReader) emitWay() (err error) {
	if len(b.lists[idField]) != 1 {
		return errUneven
	}
	b.way.ID, b.way.Nodes = b.lists[idField][0], accumulate(b.lists[refsField])
	if b.way.Tags, err = b.readTags(b.way.Tags); err != nil {
		return err
	}
	b.Way(&b.way)
	return nil
}

func (b *blockReader) emitRelation() (err error) {
	ids, roles, types := accumulate(b.lists[memberIDsField]), b.lists[rolesField], b.lists[typesField]
	if len(b.lists[idField]) != 1 || len(roles) != len(ids) || len(types) != len(ids) {
		return errUneven
	}
	b.relation.ID, b.relation.Members = b.lists[idField][0], b.relation.Members[:0]
	for i, id := range ids {
		if !b.hasString(roles[i]) {
			return errNoString
		}
		if uint64(types[i]) > uint64(RelationMember) {
			return errMemberType
		}
		b.relation.Members = append(b.relation.Members, Member{Type: MemberType(types[i]), ID: id, Role: b.strings[roles[i]]})
	}
	if b.relation.Tags, err = b.readTags(b.relation.Tags); err != nil {
		return err
	}
	b.Relation(&b.relation)
	return nil
}

// readTags returns the current element's tags, in the memory of tags.
func (b *blockReader) readTags(tags Tags) (_ Tags, err error) {
	keys, values := b.lists[keysField], b.lists[valuesField]
	if len(keys) != len(values) {
		return nil, errUneven
	}
	tags = tags[:0]
	for i := range keys {
		if tags, err = b.appendTag(tags, keys[i], values[i]); err != nil {
			return nil, err
		}
	}
	return tags, nil
}

func (b *blockReader) appendTag(tags Tags, key, value int64) (Tags, error) {
	if !b.hasString(key) || !b.hasString(value) {
		return nil, errNoString
	}
	return append(tags, Tag{Key: b.strings[key], Value: b.strings[value]}), nil
}

func (b *blockReader) hasString(index int64) bool { return uint64(index) < uint64(len(b.strings)) }
