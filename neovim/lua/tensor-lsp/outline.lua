--- The dataflow as text: what a value is made from, and what uses it.
local M = {}

---@class tensor_lsp.Outline
---@field lines string[]
---@field places table<integer, lsp.Position> Where a line leads, by its number.

---@param node table
---@param edge? table An edge that leaves the node.
---@return string
local function describe(node, edge)
  if node.kind == "group" then
    return ("%d × %s"):format(node.count, node.label)
  end
  local text = node.label
  if node.kind ~= "argument" and #node.names > 0 then
    text = table.concat(node.names, ", ") .. " = " .. text
  end
  if edge and #node.names == 1 then
    text = text .. " : " .. edge.type
    for _, fact in ipairs({ { " → ", edge.foldedType }, { " is ", edge.constant } }) do
      text = type(fact[2]) == "string" and text .. table.concat(fact) or text
    end
  end
  local remark = node.folds and ", folds" or ""
  return ("%s  // line %d%s"):format(text, node.range.start.line + 1, remark)
end

---@param graph table The result of `tensor-lsp/dataflow`.
---@return tensor_lsp.Outline
function M.of(graph)
  local outline, results = { lines = {}, places = {} }, {}
  for _, edge in ipairs(graph.edges) do
    results[edge.from] = edge
  end

  local function add(depth, text, node)
    table.insert(outline.lines, ("  "):rep(depth) .. text:gsub("\n", " "))
    outline.places[#outline.lines] = node and node.range.start
  end

  local function add_neighbours(id, depth, near, far, seen)
    for _, edge in ipairs(graph.edges) do
      local node = graph.nodes[edge[far] + 1]
      if edge[near] == id and not seen[node.id] then
        seen[node.id] = true
        add(depth, describe(node, results[node.id]), node)
        for _, member in ipairs(node.members or {}) do
          add(depth + 1, describe(member), member)
        end
        if node.members and node.count > #node.members then
          add(depth + 1, ("// and %d more"):format(node.count - #node.members))
        end
        add_neighbours(node.id, depth + 1, near, far, seen)
      end
    end
  end

  local focus = graph.nodes[graph.focus + 1]
  add(0, describe(focus, results[focus.id]), focus)
  for _, part in ipairs({ { "// Made from", "to", "from" }, { "// Used by", "from", "to" } }) do
    add(0, part[1])
    local before = #outline.lines
    add_neighbours(focus.id, 1, part[2], part[3], { [focus.id] = true })
    if #outline.lines == before then
      table.remove(outline.lines)
    end
  end
  if graph.truncated then
    add(0, "// Only the nearest ops are shown.")
  end
  return outline
end

return M
