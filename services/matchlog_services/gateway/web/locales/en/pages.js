export default { list: (items) => items.join(", ") };
