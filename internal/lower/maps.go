package lower

import (
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/checkrelay/checkrelay/internal/ir"
)

// pack turns a key or a value into the interface that the support package stores.
// No method is ever invoked on that, so its type does not count as boxed.
func (b *body) pack(t types.Type, reg ir.Reg) ir.Reg {
	if types.IsInterface(t) {
		return b.as(anyType, reg)
	}
	return b.op(ir.OpBox, anyType, b.as(t, reg))
}

// packKey is pack for a key.
func (b *body) packKey(t types.Type, reg ir.Reg) ir.Reg {
	key := b.pack(t, reg)
	if b.holds(b.typeID(t), ir.Interface) {
		b.support("MapCheckKey", key)
	}
	return key
}

// unpack undoes pack, and turns nil into zero.
func (b *body) unpack(t types.Type, reg ir.Reg) ir.Reg {
	if types.IsInterface(t) {
		return b.as(t, reg)
	}
	return b.do(ir.Instr{Op: ir.OpUnbox, Args: []ir.Reg{reg}}, t, boolType)[0]
}

func mapType(v ssa.Value) *types.Map { return v.Type().Underlying().(*types.Map) }

// makeMap also finds the updates that add constant keys before anything else sees
// the map. They need no search, so a literal takes time in proportion to its size.
func (b *body) makeMap(v *ssa.MakeMap) ir.Reg {
	instrs, keys := v.Block().Instrs, map[string]bool{}
	for _, instr := range instrs[slices.Index(instrs, ssa.Instruction(v))+1:] {
		if !slices.ContainsFunc(instr.Operands(nil), func(operand *ssa.Value) bool { return *operand == v }) {
			continue
		}
		update, ok := instr.(*ssa.MapUpdate)
		if !ok || update.Value == v {
			break
		}
		key, ok := update.Key.(*ssa.Const)
		if !ok || !isBasic(key.Type(), types.IsInteger|types.IsString) {
			break
		}
		literal := key.Value.ExactString()
		if isBasic(key.Type(), types.IsInteger) {
			literal = wrap(key.Value, b.program.Types[b.typeID(key.Type())]).String()
		}
		b.newKeys[update], keys[literal] = !keys[literal], true
	}
	return b.as(v.Type(), b.op(ir.OpAlloc, types.NewPointer(b.supportType("Map"))))
}

func (b *body) mapUpdate(v *ssa.MapUpdate) {
	t := mapType(v.Map)
	m, key, value := b.value(v.Map), b.packKey(t.Key(), b.value(v.Key)), b.pack(t.Elem(), b.value(v.Value))
	if b.newKeys[v] {
		b.support("MapAdd", m, key, value)
		return
	}
	if b.syntax.colons[v.Pos()] { // Go leaves the order of a literal's entries open
		earlier := b.support("MapGet", m, key)
		differs := b.op(ir.OpNot, boolType, b.op(ir.OpSame, boolType, b.as(anyType, earlier[0]), value))
		b.when(b.choose(boolType, earlier[1], differs, b.truth(false)), func() { b.refuse(entryOrderMatters) })
	}
	b.support("MapSet", m, key, value)
}

func (b *body) mapLookup(v *ssa.Lookup) []ir.Reg {
	t := mapType(v.X)
	found := b.support("MapGet", b.value(v.X), b.packKey(t.Key(), b.value(v.Index)))
	results := []ir.Reg{b.unpack(t.Elem(), found[0])}
	if v.CommaOk {
		results = append(results, found[1])
	}
	return results
}

func (b *body) mapNext(v *ssa.Next) []ir.Reg {
	t, next := mapType(v.Iter.(*ssa.Range).X), b.support("MapNext", b.value(v.Iter))
	return []ir.Reg{next[0], b.unpack(t.Key(), next[1]), b.unpack(t.Elem(), next[2])}
}
