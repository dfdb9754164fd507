// Valid IREE syntax, with lines that continue an unknown op.
func.func @pack(%size: index) -> index {
  %r:3 = stream.resource.pack slices({
    [0, 4] = %size,
    [2, 6] = %size
  }) : index
  return %r#0 : index
}
// -----
#target = #hal.executable.target<"llvm-cpu", "x">
hal.executable.source private @exe attributes {
  objects = #hal.executable.objects<{
    #target = [
      #hal.executable.object<{path = "k.o"}>
    ]
  }>
} {
}
// -----
func.func @gather(%k: !util.buffer, %o: i64, %n: index, %t: !stream.resource<transient>) {
  %r = stream.async.parameter.gather {
    %k[%o] -> %t[%n to %n for %n] : !stream.resource<transient>{%n}
  } : !stream.resource<transient> => !stream.timepoint
  return
}
