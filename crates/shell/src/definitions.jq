def delpaths($paths):
  def without($path):
    if ($path | length) == 0 then null
    elif . == null then .
    elif ($path | length) > 1 then (if .[$path[0]] == null then . else .[$path[0]] |= without($path[1:]) end)
    elif type == "object" then with_entries(select(.key != $path[0]))
    else .[$path[0]] |= empty
    end;
  . as $whole
  | def from_start: . as $path | [
      range(length) as $at | $path[$at]
      | if type == "number" and . < 0 then . + ($whole | getpath($path[:$at]) | length) else . end
    ];
  reduce ([$paths[] | from_start] | unique | reverse[]) as $path (.; without($path));
def del(f): delpaths([path(f)]);
def INDEX(rows; key): reduce rows as $row ({}; .[$row | key | tostring] = $row);
def INDEX(key): INDEX(.[]; key);
