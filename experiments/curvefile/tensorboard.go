package curvefile

import (
	"bufio"
	"encoding/binary"
	"hash/crc32"
	"io"
	"math"
	"math/bits"

	"google.golang.org/protobuf/encoding/protowire"
)

// TensorBoardFile is a name that TensorBoard reads. It takes the file's folder for the run's name.
const TensorBoardFile = "events.out.tfevents.anuvad"

// The numbers of the fields in TensorBoard's event.proto and summary.proto.
const (
	eventWallTime, eventStep, eventFileVersion, eventSummary = 1, 2, 3, 5
	summaryValue                                             = 1
	valueTag, valueSimple                                    = 1, 2
)

// WriteTensorBoard writes a curve as an event file of scalars. TensorBoard's relative time is then the time spent training.
func WriteTensorBoard(w io.Writer, c Curve) error {
	out, measures := bufio.NewWriter(w), measuresOf(c)
	origin := float64(c.origin.UnixMilli()) / 1000
	event := appendBytes(appendPlace(nil, origin, 0), eventFileVersion, []byte("brain.Event:2"))
	writeRecord(out, event)
	var summary, scalar []byte
	for at := range c.moments {
		summary = summary[:0]
		for _, m := range measures {
			if value, measured := m.of(at); measured {
				scalar = protowire.AppendTag(appendBytes(scalar[:0], valueTag, []byte(m.tag)), valueSimple, protowire.Fixed32Type)
				scalar = protowire.AppendFixed32(scalar, math.Float32bits(float32(value)))
				summary = appendBytes(summary, summaryValue, scalar)
			}
		}
		event = appendBytes(appendPlace(event[:0], origin+at.Elapsed, at.Step), eventSummary, summary)
		writeRecord(out, event)
	}
	return out.Flush()
}

func appendPlace(event []byte, wallTime float64, step int) []byte {
	event = protowire.AppendFixed64(protowire.AppendTag(event, eventWallTime, protowire.Fixed64Type), math.Float64bits(wallTime))
	return protowire.AppendVarint(protowire.AppendTag(event, eventStep, protowire.VarintType), uint64(step))
}

func appendBytes(message []byte, field protowire.Number, value []byte) []byte {
	return protowire.AppendBytes(protowire.AppendTag(message, field, protowire.BytesType), value)
}

// writeRecord frames data as a TFRecord: its length and then itself, each followed by a masked checksum.
func writeRecord(out *bufio.Writer, data []byte) {
	const maskDelta = 0xa282ead8
	record := out.AvailableBuffer()
	for _, part := range [][]byte{binary.LittleEndian.AppendUint64(nil, uint64(len(data))), data} {
		sum := crc32.Checksum(part, crc32.MakeTable(crc32.Castagnoli))
		record = binary.LittleEndian.AppendUint32(append(record, part...), bits.RotateLeft32(sum, -15)+maskDelta)
	}
	_, _ = out.Write(record) // Flush reports a fault
}
