package weights

import (
	"bufio"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

const (
	mostSteps   = 1 << 20 // a checkpoint takes about 30 for each array
	longestName = 256
)

// The opcodes that Python writes at protocols 2 to 5.
const (
	opProtocol, opFrame, opStop                            = 0x80, 0x95, '.'
	opMark, opPop, opPopMark                               = '(', '0', '1'
	opPut1, opPut4, opPutNext, opGet1, opGet4              = 'q', 'r', 0x94, 'h', 'j'
	opNone, opTrue, opFalse, opFloat                       = 'N', 0x88, 0x89, 'G'
	opInt1, opInt2, opInt4, opLong                         = 'K', 'M', 'J', 0x8a
	opText1, opText4, opText8, opOldString1, opOldString4  = 0x8c, 'X', 0x8d, 'U', 'T'
	opBytes1, opBytes4, opBytes8, opByteArray8             = 'C', 'B', 0x8e, 0x96
	opTuple0, opTuple1, opTuple2, opTuple3, opTuple        = ')', 0x85, 0x86, 0x87, 't'
	opList, opDictionary, opSet, opFrozenSet               = ']', '}', 0x8f, 0x91
	opAppend, opAppends, opSetItem, opSetItems, opAddItems = 'a', 'e', 's', 'u', 0x90
	opGlobal, opStackGlobal, opPersistent                  = 'c', 0x93, 'Q'
	opReduce, opNew, opNewWithKeywords, opBuild            = 'R', 0x81, 0x92, 'b'
)

var errTangled = errors.New("its pickle uses a value that is not there")

// unpickler runs a pickle, which is a program for a stack machine. It only writes down what Python would call, so no
// code can run. It keeps its first fault, so that a step needs no checks between its parts.
//
// gopickle is not used because it allocates any length that a file claims, and refuses Python 2's OrderedDict.
type unpickler struct {
	source *io.SectionReader
	in     *bufio.Reader
	stack  []any
	marks  []int
	memo   map[int]any
	err    error
}

func unpickle(source *io.SectionReader) (any, error) {
	u := &unpickler{source: source, in: bufio.NewReader(source), memo: map[int]any{}}
	for range mostSteps {
		opcode := u.number(1)
		if opcode == opStop {
			result := u.pop(1)[0]
			return result, u.err
		}
		if u.step(opcode); u.err != nil {
			return nil, u.err
		}
	}
	return nil, errors.New("its pickle has far more parts than any model")
}

func (u *unpickler) step(opcode int) {
	switch opcode {
	case opProtocol:
		u.number(1)
	case opFrame:
		u.number(8)
	case opMark:
		u.marks = append(u.marks, len(u.stack))
	case opPop:
		u.pop(1)
	case opPopMark:
		u.popToMark()
	case opPut1:
		u.memo[u.number(1)] = u.top()
	case opPut4:
		u.memo[u.number(4)] = u.top()
	case opPutNext:
		u.memo[len(u.memo)] = u.top()
	case opAppend:
		u.extend(u.pop(1))
	case opSetItem:
		u.extend(u.pop(2))
	case opAppends, opSetItems, opAddItems:
		u.extend(u.popToMark())
	case opBuild:
		state := u.pop(1)[0]
		asObject(u.top()).state = state
	default:
		value := u.value(opcode)
		u.stack = append(u.stack, value)
	}
}

func (u *unpickler) value(opcode int) any {
	switch opcode {
	case opGet1:
		return u.memo[u.number(1)]
	case opGet4:
		return u.memo[u.number(4)]
	case opNone:
	case opFloat:
		u.number(8)
	case opFalse:
		return 0
	case opTrue:
		return 1
	case opInt1:
		return u.number(1)
	case opInt2:
		return u.number(2)
	case opInt4:
		return int(int32(u.number(4)))
	case opLong:
		size := u.number(1)
		if unused := 64 - 8*size; unused >= 0 {
			return u.number(size) << unused >> unused // the shifts spread the sign
		}
		u.text(size)
	case opText1, opBytes1, opOldString1:
		return u.text(u.number(1))
	case opText4, opBytes4, opOldString4:
		return u.text(u.number(4))
	case opText8, opBytes8, opByteArray8:
		return u.text(u.number(8))
	case opTuple0:
		return tuple{}
	case opTuple1, opTuple2, opTuple3:
		return u.pop(opcode - opTuple1 + 1)
	case opTuple, opFrozenSet:
		return u.popToMark()
	case opList, opDictionary, opSet:
		return new(object)
	case opGlobal:
		return u.line() + "." + u.line()
	case opStackGlobal:
		parts := u.pop(2)
		name := asString(parts[0]) + "." + asString(parts[1])
		return name[:min(len(name), longestName)] // or a name could double at each step
	case opPersistent:
		return &object{arguments: asTuple(u.pop(1)[0])}
	case opNewWithKeywords:
		u.pop(1)
		fallthrough
	case opReduce, opNew:
		call := u.pop(2)
		return &object{maker: asString(call[0]), arguments: asTuple(call[1])}
	default:
		u.fail(fmt.Errorf("its pickle has the unknown opcode %#x", opcode))
	}
	return nil
}

func (u *unpickler) fail(err error) {
	if errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("its pickle ends too soon")
	}
	u.err = cmp.Or(u.err, err)
}

func (u *unpickler) read(into []byte) {
	_, err := io.ReadFull(u.in, into)
	u.fail(err)
}

func (u *unpickler) number(size int) int {
	var digits [8]byte
	u.read(digits[:size])
	return int(binary.LittleEndian.Uint64(digits[:]))
}

func (u *unpickler) line() string {
	line, err := u.in.ReadSlice('\n')
	u.fail(err)
	return strings.TrimSuffix(string(line), "\n")
}

func (u *unpickler) text(length int) any {
	if 0 <= length && length <= longestName {
		short := make([]byte, length)
		u.read(short)
		return string(short)
	}
	start, _ := u.source.Seek(-int64(u.in.Buffered()), io.SeekCurrent)
	if length < 0 || int64(length) > u.source.Size()-start {
		u.fail(io.EOF)
		return nil
	}
	_, err := u.source.Seek(int64(length), io.SeekCurrent)
	u.fail(err)
	u.in.Reset(u.source)
	return io.NewSectionReader(u.source, start, int64(length))
}

func (u *unpickler) pop(count int) tuple {
	first := len(u.stack) - count
	if first < 0 {
		u.fail(errTangled)
		return make(tuple, count)
	}
	values := slices.Clone(u.stack[first:])
	u.stack = u.stack[:first]
	return values
}

func (u *unpickler) popToMark() tuple {
	last := len(u.marks) - 1
	if last < 0 || u.marks[last] > len(u.stack) {
		u.fail(errTangled)
		return nil
	}
	count := len(u.stack) - u.marks[last]
	u.marks = u.marks[:last]
	return u.pop(count)
}

func (u *unpickler) top() any {
	if len(u.stack) == 0 {
		u.fail(errTangled)
		return nil
	}
	return u.stack[len(u.stack)-1]
}

func (u *unpickler) extend(items tuple) {
	container := asObject(u.top())
	container.items = append(container.items, items...)
}
